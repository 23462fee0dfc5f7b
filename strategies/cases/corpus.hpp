#pragma once

#include "program/case.hpp"
#include "strategies/strategy.hpp"

#include <deque>

namespace shakedown {

/// The C files under some folders, as seeds for mutation. Each is imported when it is needed. Thread-safe.
class Corpus {
public:
  /// Throws `Error` for a folder that is missing or holds no C file.
  Corpus(Checker& checker, const std::vector<std::string>& directories);

  /// It depends on the files, the group's first config and these numbers alone. Throws `Error` if no file gives a case.
  Case generate(const Group& group, std::uint64_t seed, std::uint64_t number);

private:
  /// The first usable file among those that `draw` picks.
  std::shared_ptr<const Program> seed_program(const Group& group, std::uint64_t seed, std::uint64_t draw);
  std::shared_ptr<const Program> import(const Group& group, const fs::path& path);

  using Key = std::pair<const CompilerConfig*, std::size_t>;
  Checker& checker_;
  std::vector<fs::path> files_;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<const Program>> imported_; ///< null for a file that is of no use
  std::deque<Key> kept_;
};

} // namespace shakedown
