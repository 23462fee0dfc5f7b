#pragma once

#include "oracles/check.hpp"

#include <mutex>
#include <unordered_set>

namespace shakedown {

/// Remembers which tests have passed, in one file that only grows and that several runs may share. Thread-safe.
class PassCache {
public:
  /// Throws `Error` if the folder cannot be used.
  PassCache(ProcessRunner& process_runner, const fs::path& directory);

  /// Stands for the compiler, its flags, the emulator, each source after preprocessing, and `rest`, which must hold
  /// all else that decides the result. Empty if a source cannot be preprocessed.
  std::optional<std::uint64_t> key(const CompilerConfig& config, const std::vector<std::string>& sources,
                                   const std::string& rest);
  bool contains(std::uint64_t key) const { return passed_.contains(key); }
  void add(std::uint64_t key);

private:
  std::uint64_t identity(const CompilerConfig& config);

  ProcessRunner& process_runner_;
  std::unordered_set<std::uint64_t> passed_; ///< before this run
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::mutex mutex_;
  std::map<std::string, std::uint64_t> identities_;
};

} // namespace shakedown
