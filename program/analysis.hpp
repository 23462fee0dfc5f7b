#pragma once

#include "program/program.hpp"

#include <optional>
#include <string>

namespace shakedown {

/// Why a program is not valid C, or not C that GCC and Clang read alike.
struct Invalid {
  std::string reason;
  std::uint32_t line = 0;
};

/// Numbers the nodes, derives their types and effects, and checks scopes, labels and C's constraints.
/// The interpreter and the passes need an analysed program; run it again after each edit.
///
/// With `audit`, a type already on an arithmetic expression must match the derived one. The importer leaves Clang's
/// types there, so a rule that we got wrong declines the program and cannot give a wrong answer.
std::optional<Invalid> analyse(Program& program, bool audit = false);

} // namespace shakedown
