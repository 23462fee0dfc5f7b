// Editing tests that a team shares. Locks are kept in the suite's own folder, so that they hold wherever it is mounted.

#pragma once

#include "suites/suite.hpp"

#include <functional>

namespace shakedown {

/// While it lives, no other process or thread changes the suite's locks, views or tests through us.
class EditTurn {
public:
  explicit EditTurn(const Suite& suite);
  EditTurn(const EditTurn&) = delete;
  EditTurn& operator=(const EditTurn&) = delete;
  ~EditTurn();

private:
  int descriptor_;
};

struct Lock {
  std::string holder, since;
  std::vector<std::string> wanted_by{}; ///< who has since asked for it
};

/// By test.
std::map<std::string, Lock> read_locks(const Suite& suite);

/// One person's edits. Each call throws `Error`, and changes nothing, if someone else holds one of the tests.
class Editor {
public:
  /// `tell_holder` gets the notice for the holder of a lock that `user` has run into.
  Editor(const Suite& suite, std::string user, std::function<void(const std::string&)> tell_holder);

  void lock(std::span<const Test* const> tests);
  /// With `force`, others' locks are broken, and they are told.
  void unlock(std::span<const Test* const> tests, bool force);
  /// Replaces one of the test's files, unless it has changed since it had the `version`. Returns its new version.
  std::string save(const Test& test, const fs::path& file, const std::string& version, const std::string& text);

private:
  void refuse_if_held(std::map<std::string, Lock>& locks, std::span<const Test* const> tests) const;

  const Suite& suite_;
  std::string user_;
  std::function<void(const std::string&)> tell_holder_;
};

/// A test's sources and its TOML file.
std::vector<std::string> files_of(const Test& test);
/// Names the contents of a file.
std::string version_of(std::string_view text);
/// The name of whoever runs this process.
std::string login_name();

} // namespace shakedown
