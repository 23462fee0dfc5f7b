#pragma once

#include "farm/worker_registry.hpp"

namespace shakedown {

/// A worker's own configuration; docs/farm.md explains each part.
struct WorkerSettings {
  std::string url, name;
  std::size_t jobs = 1;
  std::vector<std::string> compilers{}, targets{}; ///< empty for all that are installed
  std::string devices{};
  std::vector<std::string> device_tags{};
  bool allow_commands = false;
};

/// The compilers and targets that a worker may use. Thread-safe.
class CompilerAllowlist {
public:
  /// Throws `Error` if the settings name one that does not work.
  CompilerAllowlist(CompilerRegistry& registry, const WorkerSettings& settings);

  /// Looks again at any compiler of which a file has changed.
  WorkerInfo offer();
  /// These throw `Error` for what is not in the worker's configuration. An empty `hash` stands for any.
  std::shared_ptr<const Target> target(const std::string& name) const;
  void require_allowed(const std::string& target, const Arguments& line, const std::string& hash);
  void require_plain(const Arguments& flags) const;

private:
  struct Inspection {
    std::vector<std::string> files{};     ///< its `compiler_programs`
    std::string stamp{};                  ///< of its command, then of `files`
    std::optional<CompilerOffer> offer{}; ///< empty if it does not work
  };

  Inspection inspect(const std::string& compiler) const;

  CompilerRegistry& registry_;
  std::map<std::string, std::shared_ptr<const Target>> targets_;
  std::mutex mutex_;
  WorkerInfo info_;                               ///< without the compilers
  std::map<std::string, Inspection> inspections_; ///< by compiler
};

} // namespace shakedown
