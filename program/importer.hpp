#pragma once

#include "program/program.hpp"

#include <optional>
#include <span>
#include <string>

namespace shakedown {

/// The C that a config reads.
struct Dialect {
  DataModel model{};
  std::string triple = "x86_64-linux-gnu";
  long c_standard = 201710; ///< __STDC_VERSION__; 0 for C89
};

struct Imported {
  std::optional<Program> program{}; ///< analysed
  std::string reason{};             ///< why not, with the line
  bool is_invalid = false;          ///< Clang rejects the text itself
  bool is_undefined = false;        ///< two translation units declare one name with incompatible types
};

/// Reads preprocessed C, from GCC or Clang, into the model. It takes what `main` reaches, and every other external
/// definition that it can. A statement beyond the model becomes a trap, so that only a run which reaches it is
/// declined.
Imported import_c(const std::string& text, const Dialect& dialect);
/// The same for several translation units. Each keeps its own scopes, and their external names are linked.
Imported import_c_units(std::span<const std::string_view> units, const Dialect& dialect);

/// Whether a compiler that ignores the attribute still gives a program the same result.
bool is_neutral_attribute(std::string_view name);

/// C or C++ laid out afresh by clang-format.
std::string reformatted(const std::string& text);

/// The -W names of Clang's warnings that suggest undefined behaviour or C that no maintainer would take.
const std::vector<std::string>& suspicious_warnings();
/// Whether Clang accepts the text without any of `suspicious_warnings`, even in code that never runs.
bool is_tidy(const std::string& text, const Dialect& dialect);

} // namespace shakedown
