#include "strategies/strategy.hpp"
#include "findings/user_files.hpp"
#include "generators/csmith.hpp"
#include "program/printer.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

/// Csmith's programs, one to a bundle, judged by comparing checksums across configs.
class CsmithStrategy : public Strategy {
public:
  explicit CsmithStrategy(StrategyContext context) : context_(std::move(context)) { require_csmith(); }

  std::uint64_t cases_per_work_unit() const override { return 1; }

  std::vector<Task> tasks(std::uint64_t first, std::uint64_t /*count*/, const ScheduleHints& /*advice*/) override {
    return {[this, first] { return check(first); }};
  }

private:
  static constexpr std::uint64_t max_attempts = 12;

  WorkUnitResult check(std::uint64_t first) {
    WorkUnitResult result;
    // About one program in eight runs too long to be of use. The next seed takes its place.
    for (std::uint64_t attempt = 0; attempt < max_attempts; ++attempt) {
      result = {};
      const auto text =
          generate_csmith(context_.registry.checker.process_runner(), context_.seed + attempt * 0x9e3779b9, first);
      if (text &&
          std::ranges::all_of(context_.groups, [&](const Group& group) { return check(group, first, *text, result); }))
        return result;
    }
    result = {};
    for (const Group& group : context_.groups)
      for (const CompilerConfig* config : group.configs)
        result.count({config, *config},
                     {.verdict = Verdict::not_run, .detail = "no Csmith program runs under the reference config"});
    return result;
  }

  /// Returns false if the program is of no use.
  bool check(const Group& group, std::uint64_t number, const std::string& text, WorkUnitResult& result) {
    const Subject subject{.files = {{"csmith.c", text}}, .run_seconds = 1};
    const auto run = [&](const CompilerConfig& config) {
      return context_.registry.checker.check(with_headers_for(config, subject.files), subject);
    };
    std::optional<Outcome> reference;
    const auto consult_reference = [&]() -> const Outcome& {
      if (const CompilerConfig& first = *group.configs[0]; !reference) {
        const std::vector<CompilerConfig> reference_compilers = context_.registry.reference_compilers(first, false);
        reference =
            run(reference_compilers.empty() ? first.with_flags(language_flags(first.flags)) : reference_compilers[0]);
      }
      return *reference;
    };
    std::vector<Variant> variants;
    std::vector<Outcome> outcomes;
    for (const CompilerConfig* config : group.configs)
      if (outcomes.emplace_back(run(variants.emplace_back(context_.flag_sampler.variant(*config, number)).config))
                  .verdict == Verdict::run_hang &&
          consult_reference().verdict != Verdict::pass)
        return false;
    const bool unanimous = outcomes.size() > 1 && std::ranges::all_of(outcomes, [&](const Outcome& outcome) {
                             return outcome.verdict == Verdict::pass && outcome.seen == outcomes[0].seen;
                           });
    if (!unanimous && consult_reference().verdict != Verdict::pass)
      return false;
    for (std::size_t at = 0; at < outcomes.size(); ++at) {
      Outcome& outcome = outcomes[at];
      if (!unanimous && outcome.verdict == Verdict::pass && outcome.seen != reference->seen)
        outcome.verdict = Verdict::wrong_code;
      result.count(variants[at], outcome);
      if (is_failure(outcome.verdict))
        result.hits.push_back({0, number, "csmith", group.configs[at]->label(), outcome.verdict, outcome.detail, text,
                               "", reference->seen, 2, variants[at].extra_flags});
    }
    return true;
  }

  StrategyContext context_;
};

/// A Csmith program that the interpreter can run, with its headers written out and its checksum checked.
std::string csmith_file(Checker& checker, const CompilerConfig& config, const Settings& settings) {
  for (std::uint64_t index = 0; index < 100; ++index) {
    const std::vector<SourceFile> files{
        {"csmith.c", generate_csmith(checker.process_runner(), settings.seed.value(), index).value_or("")}};
    const InterpretationResult interpretation =
        read_subject(checker, with_headers_for(config, files), {files}, 50'000'000);
    if (!interpretation.execution)
      continue;
    // Its one line of output goes to a buffer, to be compared.
    const std::string text =
        boost::replace_all_copy(print(*interpretation.program, "c0_").text, "__builtin_printf(", "sprintf(sd_output, ");
    return std::format(
        "#include <stdio.h>\n#include <string.h>\nstatic char sd_output[256];\n{}int main(void) {{\n  c0_main();\n"
        "  fputs(sd_output, stdout);\n  return strcmp(sd_output, {}) != 0;\n}}\n",
        text, c_string(interpretation.execution->output));
  }
  throw Error("no Csmith program could be interpreted for " + config.label());
}

} // namespace

StrategyDefinition csmith_generator() {
  return {.name = "csmith",
          .needs_libc = true,
          .is_fallible = true,
          .source = [](StrategyContext context) { return std::make_unique<CsmithStrategy>(std::move(context)); },
          .file = csmith_file,
          .needs_all_configs = true};
}

} // namespace shakedown
