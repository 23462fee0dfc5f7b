#include "oracles/references.hpp"

#include <regex>

namespace shakedown {
namespace {

bool ignores_attribute(const std::string& warnings) {
  static const std::regex ignored(
      R"(unknown attribute '([\w:]{1,99})'|'([\w:]{1,99})' (?:scoped )?attribute (?:directive )?ignored)");
  return std::any_of(std::sregex_iterator(warnings.begin(), warnings.end(), ignored), std::sregex_iterator(),
                     [](const std::smatch& match) { return !is_neutral_attribute(match.str(1) + match.str(2)); });
}

} // namespace

ReferenceRun run_reference(Checker& checker, const CompilerConfig& reference, const Subject& subject) {
  Subject with_warnings = subject;
  with_warnings.warnings = true;
  const Binary binary = checker.build(reference, with_warnings);
  if (binary.outcome.verdict != Verdict::pass)
    return {.config = reference, .outcome = binary.outcome};
  const Outcome outcome = checker.run(reference, binary, subject);
  return {.config = reference,
          .outcome = outcome,
          .is_repeatable =
              outcome.verdict == Verdict::run_hang || is_same_result(outcome, checker.run(reference, binary, subject)),
          .ignores_attribute = ignores_attribute(binary.outcome.errors)};
}

bool is_same_compiler(const CompilerConfig& left, const CompilerConfig& right) {
  const auto get_major_release = [](const CompilerConfig& config) {
    return config.release.substr(0, config.release.find('.'));
  };
  return left.family == right.family && get_major_release(left) == get_major_release(right) &&
         left.target->name == right.target->name;
}

} // namespace shakedown
