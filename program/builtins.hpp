#pragma once

#include "program/program.hpp"

#include <optional>
#include <string_view>

namespace shakedown {

/// The library functions and compiler builtins that the interpreter knows.
enum class Builtin : std::uint8_t {
  // Without effects.
  abs,
  clz,
  ctz,
  clrsb,
  ffs,
  popcount,
  parity,
  bswap,
  expect,
  fabs,
  copysign,
  sqrt,
  ldexp,
  shuffle,        ///< one or two vectors, then a vector of lane numbers
  shuffle_vector, ///< two vectors, then constant lane numbers
  convert_vector, ///< the node's `type` is given
  // Reading memory.
  memcmp,
  memchr,
  strlen,
  strcmp,
  strncmp,
  strchr,
  strrchr,
  atoi,
  // With effects.
  add_overflow,
  sub_overflow,
  mul_overflow,
  memcpy,
  memmove,
  memset,
  strcpy,
  strncpy,
  strcat,
  malloc,
  calloc,
  alloca,
  free,
  printf,
  sprintf,
  puts,
  putchar,
  getchar,
  exit,
  abort,
  unreachable,
  setjmp,
  longjmp,
  prefetch,
  va_start, ///< these four take the `va_list` lvalue
  va_copy,
  va_end,
  va_arg,     ///< the node's `type` is given
  barrier,    ///< an empty `asm` that clobbers memory, and hides the values of its lvalue operands
  unmodelled, ///< stands for a statement that could not be imported; `value` is the reason, in Program::strings
};

struct BuiltinInfo {
  std::string_view name; ///< without `__builtin_`
  Builtin kind;
  /// The result's type and then each parameter's, as letters for `signature_type`. A '.' allows any further
  /// arguments, and a result of '*' is typed by a rule of its own.
  std::string_view signature;
  bool in_runtime = true; ///< needs no more than the freestanding runtime has
};

constexpr bool has_effects(Builtin kind) { return kind >= Builtin::add_overflow; }
constexpr bool reads_memory(Builtin kind) { return kind >= Builtin::memcmp; }

/// Some compilers have no `__builtin_` form of these, so they are printed with a declaration.
constexpr bool needs_declaration(Builtin kind) {
  return kind == Builtin::atoi || kind == Builtin::malloc || kind == Builtin::calloc || kind == Builtin::free ||
         (kind >= Builtin::sprintf && kind <= Builtin::exit) || kind == Builtin::setjmp || kind == Builtin::longjmp;
}

/// Whether the C library has it too, under its name without `__builtin_`.
bool is_library_function(Builtin kind);

const BuiltinInfo& builtin_info(std::uint32_t ref);
std::optional<std::uint32_t> find_builtin(std::string_view name);
Type signature_type(Types& types, char letter);

inline bool is_builtin(const Node& node, Builtin kind) {
  return node.op == Op::builtin && builtin_info(node.ref).kind == kind;
}

template <class... Children>
Node call_builtin(std::string_view name, Children... children) {
  return refer(Op::builtin, find_builtin(name).value(), std::move(children)...);
}

/// A call that prints `value`, whose type is `type`, on a line of its own.
Node print_statement(Program& program, Node value, Type type);

} // namespace shakedown
