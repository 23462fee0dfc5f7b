#pragma once

#include "engine/executor.hpp"

namespace shakedown {

/// The setting that holds the campaign's count of cases when that config's compiler was last replaced. An earlier
/// failure that does not recur is no error.
std::string replacement_key(const CompilerConfig& config);

/// What is known about a failure before it is reduced.
struct Bucket {
  /// The crash site, diagnostic or guilty pass. None for a written test whose failure is not the compiler's fault.
  std::optional<std::string> cause{};
  /// The program's constructs, if unrelated faults can share `cause`.
  std::optional<std::vector<std::string>> shape{};
};

/// The start of the stored key for a failure with that `cause` under `compiler`.
std::string make_key_prefix(const Failure& failure, const CompilerConfig& config, const Arguments& compiler,
                            const std::string& cause);
/// Whether `Bucket::shape` is needed to tell that failure from others with its `cause`.
bool needs_shape(const Failure& failure, const std::string& cause);

/// The campaign's findings, and which failures each accounts for. Not thread-safe.
///
/// A failure whose bucket key has led to a finding is only counted toward it. If unrelated faults can share the key,
/// the failure must also have every construct of a program that was reduced under that key, and a sample of such
/// failures is reduced all the same. A reduced failure becomes a new finding, or joins one with the `same_fault`.
class Deduplicator {
public:
  Deduplicator(Store& store, std::function<void(const std::string&)> log);

  /// The record that accounts for `failure` without a reduction, if any.
  std::optional<KeyRecord> find_record(const Failure& failure, const CompilerConfig& config, const Bucket& bucket);
  /// Whether the next failure that `record` accounts for should be reduced all the same.
  bool is_sample_due(const KeyRecord& record) const;

  /// Counts `failure` toward the finding of `record`.
  void add_duplicate(const Failure& failure, const KeyRecord& record);
  /// Stores the result of reducing `failure`. Returns its finding if that is new.
  std::optional<Finding> add_reduced(const Failure& failure, const CompilerConfig& config, const Bucket& bucket,
                                     TriageResult result);

  /// Failures that could not be confirmed, though they should have been. Thread-safe, as is the next.
  std::uint64_t get_error_count() const { return error_count_; }
  std::size_t get_open_count() const { return open_count_; }

private:
  void count_failure(const Failure& failure, const std::string& finding_id, const std::vector<std::string>& keys);
  void dismiss(const Failure& failure, const CompilerConfig& config, const std::string& cause);
  std::optional<Finding> add_finding(const Failure& failure, const std::vector<std::string>& keys, Finding found);

  Store& store_;
  std::function<void(const std::string&)> log_;
  std::vector<Finding> findings_;
  std::atomic<std::uint64_t> error_count_{0};
  std::atomic<std::size_t> open_count_;
};

/// A miscompile's key counts as lately seen for this many cases. So a fault that shows every hundred cases is reduced
/// once, while two rare faults with one key are each reduced.
constexpr std::uint64_t key_memory = 1000;

} // namespace shakedown
