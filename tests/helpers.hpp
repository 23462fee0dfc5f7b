#pragma once

#include "program/importer.hpp"
#include "program/interpreter.hpp"

#include <gmock/gmock.h>

namespace shakedown {

inline Program parse(const std::string& text, const DataModel& model = {}, const char* triple = "x86_64-linux-gnu") {
  Imported imported = import_c(text, {model, triple});
  if (!imported.program)
    throw std::runtime_error(imported.reason);
  return std::move(*imported.program);
}

/// What the program prints, or the flaw that stops it.
inline std::string result_of(const Program& program) {
  const Execution execution = execute(program, {.max_steps = 1'000'000});
  return execution.evaluation_error ? describe(*execution.evaluation_error, program) : execution.output;
}

/// The message of the `std::exception` that `action` throws.
template <class Action>
std::string error_of(const Action& action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return "no error";
}

} // namespace shakedown
