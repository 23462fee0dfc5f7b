#pragma once

#include "suites/inputs.hpp"

#include <memory>

namespace shakedown {

/// How far a test is taken.
enum class Stage : std::uint8_t { compile, link, run };

/// Another test, with the "file:line" that names it.
struct Prerequisite {
  std::string id, where;
  bool is_strong;
};

/// What a test does and expects; docs/suites.md explains each key. Tests that say nothing share their folder's.
struct Spec {
  std::optional<Stage> stage;
  Arguments flags, drop_flags, arguments;
  std::string input;

  int exit_status = 0;
  std::optional<std::string> output, output_matches, rejects;
  fs::path output_file;
  std::string checker, before, after; ///< shell commands
  bool agree = false;

  std::vector<std::string> targets, known_failures;
  bool emulator = true;
  std::string skip;
  double timeout = 60;
  std::map<std::string, double> timeout_per;
  std::uint64_t repeat = 1;

  InputSpace inputs;
  std::vector<Prerequisite> prerequisites;

  bool has_commands() const { return !checker.empty() || !before.empty() || !after.empty(); }
};

struct Test {
  std::string id;
  std::vector<std::string> sources; ///< absolute
  std::string settings{};           ///< the TOML file with its own keys, if any
  std::string reference{};          ///< its `.reference_output` file, if any
  std::shared_ptr<const Spec> spec{};
};

/// The keys of a `Spec`.
const std::vector<std::string>& spec_keys();
/// Sets that key of `spec` from a table of a file in `directory`. Flags add to those that it has. Throws `Error`.
void read_spec_key(Spec& spec, const std::string& key, const TomlTable& table, const fs::path& directory);
/// The absolute path of a file that `key` names. Throws `Error` if there is no such file.
fs::path existing_file(const TomlTable& table, const std::string& key, const fs::path& directory,
                       const std::string& name);

} // namespace shakedown
