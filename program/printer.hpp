#pragma once

#include "program/program.hpp"

#include <string>

namespace shakedown {

struct Printed {
  std::string text;
  std::vector<std::string> variable_names; ///< by `ref`
  std::vector<std::string> function_names;
  std::size_t body_bytes = 0;     ///< the size of the function bodies alone
  std::string second{}, header{}; ///< from `print_parted`
};

/// The program as compact C that needs no header. Names follow from the order of declarations, so equal programs print
/// alike. A `prefix` goes on every name at file scope, `main` included, so that many programs can share a file.
Printed print(const Program& program, std::string_view prefix = "");

/// The same for two files that share a header, with nothing static. Every other function goes into the second.
Printed print_parted(Program program, std::string_view prefix = "");

/// `bytes` as a C string literal.
std::string c_string(std::string_view bytes);

} // namespace shakedown
