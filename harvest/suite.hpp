#pragma once

#include "harvest/record.hpp"
#include "harvest/subject.hpp"
#include "support/process_runner.hpp"

namespace shakedown::harvest {

/// A folder of harvested tests, in the form that `shakedown run` takes.
class Suite {
public:
  /// Reads the records that are there. Throws `Error` for a folder that holds anything but such a suite.
  explicit Suite(const fs::path& directory);
  Suite(const Suite&) = delete;
  Suite& operator=(const Suite&) = delete;
  ~Suite();

  Records records;

  /// Creates the directory, takes its exclusive lock until destruction, and reloads `records`. Call it once, before any
  /// change. If another process holds the lock, it calls `on_wait` and blocks. Throws `Error`.
  void lock(const ProcessRunner& process_runner, const std::function<void()>& on_wait);
  const fs::path& directory() const { return directory_; }
  /// The name of the source's record, which is added if it is new.
  std::string name_for(const fs::path& source);
  /// Writes a record, and the header that its tests include: the original code, and its doubles.
  void write_header(const std::string& name, const Subject& subject) const;
  /// Writes a record, and its tests afresh.
  void write_tests(const std::string& name) const;
  /// Writes the report and the files that all tests share.
  void write_shared() const;

private:
  void load_records();

  fs::path directory_;
  int lock_descriptor_ = -1;
};

} // namespace shakedown::harvest
