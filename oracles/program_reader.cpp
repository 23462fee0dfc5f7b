#include "oracles/program_reader.hpp"

#include "program/printer.hpp"

namespace shakedown {
namespace {

bool is_preprocessed(const fs::path& name) { return name.extension() == ".i" || name.extension() == ".ii"; }

} // namespace

Expected expected_of(const Execution& execution) {
  return {execution.output, execution.aborted ? abort_status : execution.exit_status};
}

InterpretationResult interpret(ProcessRunner& process_runner, std::shared_ptr<const Program> program,
                               const Subject& subject, std::uint64_t max_steps) {
  auto profile = std::make_shared<Profile>();
  Execution execution = execute(*program, {max_steps, subject.arguments, subject.input, profile.get(),
                                           [&] { process_runner.throw_if_interrupted(); }});
  if (!execution.evaluation_error)
    return {std::move(program), std::move(execution), std::move(profile)};
  return {.program = program,
          .reason = describe(*execution.evaluation_error, *program),
          .has_undefined_behaviour = execution.evaluation_error->is_programs_fault(),
          .exceeds_limits = execution.evaluation_error->kind == EvaluationError::Kind::limit};
}

std::optional<std::vector<SourceFile>> preprocess(Checker& checker, const CompilerConfig& config,
                                                  const std::vector<SourceFile>& files, bool line_markers) {
  const TempDirectory directory = checker.process_runner().make_temp_directory();
  for (const std::vector<SourceFile>& some : {files, headers_for(config, files)})
    for (const SourceFile& file : some)
      write_file(directory / file.name, file.text);
  std::vector<SourceFile> results;
  for (const SourceFile& file : files) {
    if (is_header(file.name))
      continue;
    if (is_preprocessed(file.name)) {
      results.push_back({file.name, (line_markers ? "# 1 " + c_string(file.name) + "\n" : "") + file.text});
      continue;
    }
    const std::string text = "#line 1 " + c_string(file.name) + "\n" + file.text;
    const ProcessResult finished = checker.process_runner().run(
        {.words = config.preprocessor() +
                  Arguments{"-w", "-E", "-x", is_cpp(config, {{file.name, ""}}) ? "c++" : "c", "-"} +
                  (line_markers ? std::vector<std::string>{} : Arguments{"-P"}),
         .directory = directory.path(),
         .input = text});
    if (!finished.succeeded())
      return std::nullopt;
    results.push_back({file.name, finished.out});
  }
  return results.empty() ? std::nullopt : std::optional(std::move(results));
}

std::optional<std::vector<SourceFile>> preprocess_c(Checker& checker, const CompilerConfig& config,
                                                    const Subject& subject) {
  return is_cpp(config, subject.files) ? std::nullopt : preprocess(checker, config, subject.files, true);
}

InterpretationResult read_preprocessed(ProcessRunner& process_runner, const CompilerConfig& config,
                                       const std::optional<std::vector<SourceFile>>& units, const Subject& subject,
                                       std::uint64_t max_steps) {
  if (!units)
    return {.reason = is_cpp(config, subject.files) ? "it is C++" : "it cannot be preprocessed"};
  std::vector<std::string_view> texts;
  for (const SourceFile& unit : *units)
    texts.emplace_back(unit.text);
  Imported imported = import_c_units(texts, dialect_of(config));
  if (!imported.program)
    return {.reason = std::move(imported.reason), .has_undefined_behaviour = imported.is_undefined};
  auto program = std::make_shared<const Program>(std::move(*imported.program));
  return max_steps > 0 ? interpret(process_runner, std::move(program), subject, max_steps)
                       : InterpretationResult{.program = std::move(program)};
}

InterpretationResult read_subject(Checker& checker, const CompilerConfig& config, const Subject& subject,
                                  std::uint64_t max_steps) {
  return read_preprocessed(checker.process_runner(), config, preprocess_c(checker, config, subject), subject,
                           max_steps);
}

} // namespace shakedown
