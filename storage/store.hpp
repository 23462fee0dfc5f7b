#pragma once

#include "findings/finding.hpp"
#include "strategies/work_unit.hpp"

#include <mutex>

namespace SQLite {
class Database;
}

namespace shakedown {

/// How far a generator has come. Both only grow.
struct Cursor {
  std::uint64_t bundles = 0, cases = 0;
};

using Cursors = std::map<std::string, Cursor>; ///< by generator
Cursor total(const Cursors& cursors);

/// Where earlier hits with one cheap key went.
struct KeyRecord {
  std::string key, finding;
  std::uint64_t last_case;
};

/// A campaign's SQLite database. Each call is one transaction, and a bundle's counts, hits and cursor are one call, so
/// after any crash the campaign goes on with nothing lost or counted twice. Thread-safe.
class Store {
public:
  enum class Access : std::uint8_t { read, write };
  /// Writing creates the campaign if need be, and locks out other writers. Reading needs no write permission.
  /// Throws `Error`.
  Store(const fs::path& directory, Access access);
  ~Store();

  fs::path get_repro_directory(const Finding& finding) const { return directory_ / "findings" / finding.id; }
  const fs::path& directory() const { return directory_; }

  /// A reader does not migrate the file, so it may lack the newest tables. A read-only file is migrated in memory.
  bool is_current() const { return is_current_; }
  /// Whether a process on this machine has it open for writing.
  bool is_being_written() const;

  std::optional<std::string> setting(const std::string& key);
  void set_setting(const std::string& key, const std::string& value);
  Cursors cursors();
  std::map<std::string, CheckCounts> tallies();
  /// What else a bundle leaves.
  struct Extras {
    std::string lesson{};
    std::int64_t run = 0;
    std::vector<SuiteResult> results{};
  };
  void commit_work_unit(const std::string& generator, const Cursor& next,
                        const std::map<std::string, CheckCounts>& more, const std::vector<Failure>& hits,
                        const Extras& extras);
  /// What the guide learned from each bundle, oldest first.
  void for_each_lesson(const std::function<void(std::uint64_t work_unit, const std::string&)>& visit);

  /// The id of the oldest hit after `after_id` that no finding has claimed.
  std::optional<std::int64_t> find_waiting_failure(std::int64_t after_id);
  Failure load_failure(std::int64_t id);
  std::uint64_t count_waiting();
  /// The records whose key starts with `prefix`, sorted by key.
  std::vector<KeyRecord> find_key_records(const std::string& prefix);
  /// Counts the hit toward `finding`, and notes it under each key. Saves the finding first, if it is given whole.
  void attribute(const Failure& failure, const std::string& finding, const std::vector<std::string>& keys,
                 const Finding* whole = nullptr);
  /// The hit was no compiler's fault after all, so its check was none.
  void dismiss(const Failure& failure, const std::string& cause, bool is_error);

  /// The reports of `bench`, oldest first.
  std::vector<std::string> benchmarks();
  void add_benchmark(const std::string& json);

  std::vector<Finding> findings();
  void mark_fixed(const std::string& finding);

  void add_progress(double rate, std::optional<double> seconds_left);
  /// `trouble` is empty for a board that is well.
  void set_device(const std::string& name, const std::string& target, const std::string& trouble);
  bool is_device_out(const std::string& name);

private:
  friend class Connection;
  void add_tally(const std::string& config, std::int64_t checks, const CheckCounts& check_counts);

  fs::path directory_;
  int lock_ = -1;
  bool is_current_ = false;
  std::mutex mutex_;
  std::unique_ptr<SQLite::Database> database_;
};

} // namespace shakedown
