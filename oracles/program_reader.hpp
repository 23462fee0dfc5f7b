// Reads source files into the program model as one config does, and interprets them.

#pragma once

#include "oracles/compiler_registry.hpp"
#include "program/interpreter.hpp"

namespace shakedown {

/// Some seconds of interpreting. A program that runs for longer is judged far sooner by other compilers.
constexpr std::uint64_t max_judged_steps = 400'000'000;

/// What the interpreter makes of some source files, as one config reads them.
struct InterpretationResult {
  std::shared_ptr<const Program> program{};
  std::optional<Execution> execution{}; ///< only of a run with one right answer
  std::shared_ptr<const Profile> profile{};
  std::string reason{};                 ///< why there is no `execution`
  bool has_undefined_behaviour = false; ///< or its result is unspecified
  bool exceeds_limits = false;
};

/// Interprets an analysed program on the subject's arguments and input.
InterpretationResult interpret(ProcessRunner& process_runner, std::shared_ptr<const Program> program,
                               const Subject& subject, std::uint64_t max_steps);
/// The files after the config's preprocessor, or none if that fails.
std::optional<std::vector<SourceFile>> preprocess(Checker& checker, const CompilerConfig& config,
                                                  const std::vector<SourceFile>& files, bool line_markers);
/// The subject's translation units after the config's preprocessor; none for C++, or if that fails.
std::optional<std::vector<SourceFile>> preprocess_c(Checker& checker, const CompilerConfig& config,
                                                    const Subject& subject);
/// Imports the result of `preprocess_c`, and with `max_steps` above 0 interprets it.
InterpretationResult read_preprocessed(ProcessRunner& process_runner, const CompilerConfig& config,
                                       const std::optional<std::vector<SourceFile>>& units, const Subject& subject,
                                       std::uint64_t max_steps);
/// Preprocesses and imports the subject, and with `max_steps` above 0 interprets it.
InterpretationResult read_subject(Checker& checker, const CompilerConfig& config, const Subject& subject,
                                  std::uint64_t max_steps = max_judged_steps);

Expected expected_of(const Execution& execution);

} // namespace shakedown
