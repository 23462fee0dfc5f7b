#pragma once

#include "harvest/unit.hpp"

namespace shakedown::harvest {

/// What becomes of a call to a function that the unit does not define.
enum class Treatment : std::uint8_t {
  masked,
  real,     ///< it is pure, and reads no more than its string arguments
  modelled, ///< real in tests; the copy calls the runtime's `sd_lib_` version, which follows each byte
  refused,  ///< no double can stand for it, so an input that reaches it is dropped
};

/// The default for a function of the C library, by name.
Treatment library_treatment(std::string_view name);
sd_behaviour behaviour_of(const std::string& name, const StubOptions& stub_options);
/// Whether an integer parameter's name says that it is a size or a count.
bool names_length(std::string_view name);
/// Whether it says so of the pointer before it, and not of something else: `src_len` of `src`, or `len` of any.
bool names_length_of(std::string_view name, std::string_view pointer);

} // namespace shakedown::harvest
