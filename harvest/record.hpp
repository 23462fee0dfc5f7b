#pragma once

#include "harvest/case.hpp"
#include "support/files.hpp"

namespace shakedown::harvest {

/// A stored case on which the code now behaves otherwise. The stored one stays in the suite until this is accepted.
struct Change {
  Case now;             ///< with the stored case's id
  std::string why_gone; ///< if set, the input no longer makes a case, and to accept that removes it
  bool is_refuted = false;
};

/// An input on which the user's code has undefined behaviour.
struct Fault {
  std::string where, what;
  std::vector<std::string> setup;
};

/// All that a suite knows about one function.
struct Harvested {
  std::string where;
  std::string pointer;                   ///< its `opaque_pointer`
  std::vector<std::string> parameters{}; ///< those that semi-purification added
  std::map<std::string, long> assumptions{};
  std::vector<Case> cases{};
  std::vector<Change> changes{};
  std::vector<Fault> faults{};
  std::string obstacle{}; ///< why it has no cases
  std::size_t branches = 0, covered = 0;
  std::vector<std::string> uncovered{}, dropped{};
  double cpu_seconds = 0; ///< with its share of its file's builds
};

/// One source file's part of a suite, which has a folder of its own. The tests are written from this alone.
struct Record {
  std::string source; ///< from the suite's folder
  std::string flags{};
  std::string error{}; ///< why the file could not be harvested
  std::map<std::string, Harvested> functions{};
  Arguments ignored_flags{}; ///< as in `Source`; optional in the file
};

/// By the name of their folder.
using Records = std::map<std::string, Record>;

/// Throws `Error`, for a newer format too.
Record read_record(const fs::path& file);
void write_record(const fs::path& file, const Record& record);
/// As a string of JSON, which is one of TOML too.
std::string json_string(const std::string& text);

/// Sets the stored case against what its input does `now`: notes a change, or ends one that has gone away.
void compare(Harvested& function, Case& stored, Change now);
/// Accepts or refutes the changes that `which` names: "all", a function, or else the start of a case's id. Returns how
/// many.
std::size_t decide(Records& records, const std::string& which, bool accepts);

} // namespace shakedown::harvest
