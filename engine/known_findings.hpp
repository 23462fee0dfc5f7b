#pragma once

#include "engine/executor.hpp"

namespace shakedown {

/// The findings of a `--known` file, as one campaign sees them. The exit status, notices and `findings --save` all
/// match through this class. Thread-safe.
class KnownFindings {
public:
  /// With a `executor`, each of `findings` is retested under its compiler and the result is recorded in `store`. With a
  /// null `executor`, the recorded results are used.
  KnownFindings(const std::vector<Finding>& findings, Store& store, Executor* executor)
      : findings_(findings), store_(store), executor_(executor) {}

  /// Whether an entry that is not fixed has the same fault as `finding`.
  bool contains(const Finding& finding) const;
  /// Whether the repro of the entry `known` now passes.
  bool is_fixed(const Finding& known) const;

private:
  const std::vector<Finding>& findings_;
  Store& store_;
  Executor* executor_;
};

/// Adds the open findings of `store` to the file at `path`, unless it has them, and returns its count of findings.
/// Concurrent calls, from any process, are serialised. Throws `Error`.
std::size_t append_known_findings(const fs::path& path, Store& store);

} // namespace shakedown
