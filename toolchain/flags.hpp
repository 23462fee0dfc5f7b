// What shakedown knows about compiler flags. `flags.cpp` has the table; a flag that it lacks has no property, and so is
// never assumed to be harmless.

#pragma once

#include "support/arguments.hpp"

#include <cstdint>
#include <optional>

namespace shakedown {

enum class FlagProperty : std::uint8_t {
  language,           ///< it decides what a program means, or whether it builds; reference compilers get it too
  keeps_semantics,    ///< a correct compiler still gives a valid program the result that the interpreter computes
  selects_compiler,   ///< it decides which programs the driver runs, so it belongs to that compiler alone
  abi_neutral,        ///< code built with it can call code built without it
  selects_cpu,        ///< the code may use instructions that the target's baseline CPU lacks
  selects_machine,    ///< it selects an instruction set for which the platform defines an ABI
  calling_convention, ///< it changes how functions are called, which the installed libraries do not follow
  no_float_registers, ///< valid programs with floating point or vectors may be rejected
  rejects_programs,   ///< it asks for errors on some programs that other compilers accept
  fast_math,          ///< floating-point results are unspecified
  needs_libc,         ///< the code calls the C library, whatever the source does
  library,            ///< it is linked, and so must follow the source files
  include_path,       ///< it only says where headers are
  c_only,             ///< a C++ compilation rejects it or warns
  cpp_only,           ///< a C compilation rejects it or warns
  not_position_independent,
  refused, ///< it changes the language in a way that generated cases would depend on
};

/// `flags` in groups that belong together, such as `-I dir`.
std::vector<Arguments> flag_groups(const Arguments& flags);
bool has_property(const Arguments& group, FlagProperty property);
/// The groups of `flags` that have `property`, in order.
Arguments select_flags(const Arguments& flags, FlagProperty property);
/// The groups of `flags` that lack `property`, in order.
Arguments remove_flags(const Arguments& flags, FlagProperty property);
inline bool has_flag(const Arguments& flags, FlagProperty property) { return !select_flags(flags, property).empty(); }

inline bool is_language_flag(const Arguments& group) { return has_property(group, FlagProperty::language); }
inline Arguments language_flags(const Arguments& flags) { return select_flags(flags, FlagProperty::language); }
/// The first of `flags` that makes a compiler load or start some other program, if any.
std::optional<std::string> flag_that_runs_code(const Arguments& flags);

} // namespace shakedown
