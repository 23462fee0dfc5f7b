#include "findings/repro.hpp"

#include "oracles/diagnostics.hpp"
#include "targets/simavr.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <cmath>
#include <format>

namespace shakedown {
namespace {

constexpr const char* unframe_script = "unframe.sh";

bool is_watched(const Fault& fault) {
  return is_miscompile(fault.outcome.verdict) && mentions(fault.subject.files, watch_mark);
}
bool needs_runtime(const Fault& fault) {
  return !fault.config.target->has_libc && fault.subject.linkage != Linkage::none;
}
bool is_framed(const Fault& fault) {
  return is_miscompile(fault.outcome.verdict) && fault.config.target->memory && !fault.config.target->devices;
}

Verdict get_reported_verdict(const Reduction& reduction) {
  return reduction.mismatch ? Verdict::mismatch : reduction.fault.outcome.verdict;
}

const SourceFile* control_of(const Diagnosis& diagnosis) {
  return diagnosis.report_details && diagnosis.report_details->control ? &*diagnosis.report_details->control : nullptr;
}

/// What the repro needs beside the program.
std::vector<SourceFile> support_files(const Diagnosis& diagnosis) {
  const Fault& fault = diagnosis.reduction.fault;
  std::vector<SourceFile> files =
      target_support(fault.config, fault.subject.files, fault.subject.linkage != Linkage::none);
  if (const char* name = is_watched(fault) ? watch_script : is_framed(fault) ? unframe_script : nullptr)
    files.push_back({name, std::string(runtime_files().at(name))});
  if (const SourceFile* control = control_of(diagnosis))
    files.push_back(*control);
  return files;
}

std::vector<std::string> arguments_of(const Fault& fault) {
  return build_arguments(fault.config, fault.subject, repro_names(fault.subject.files));
}

/// The words before the binary. The first is the program that must be installed, unless it is a shell.
Arguments runner(const Fault& fault) {
  const Target& target = *fault.config.target;
  if (is_watched(fault))
    return {"sh", watch_script};
  if (!target.devices)
    return (is_framed(fault) ? Arguments{"sh", unframe_script} : std::vector<std::string>{}) +
           disable_simavr_gdb_server(fault.config.runner());
  Arguments words{"shakedown", "exec",
                  "--target",  target.file.empty() ? target.name : target.file,
                  "--devices", target.devices->file().path};
  for (const std::string& tag : target.devices->file().tags)
    words = words + Arguments{"--device-tag", tag};
  return words + Arguments{"--time", std::format("{}", std::ceil(fault.subject.run_seconds))} +
         (fault.subject.input.empty() ? std::vector<std::string>{} : Arguments{"--stdin", "/dev/stdin"}) +
         Arguments{"--"};
}

std::string run_line(const Fault& fault) {
  return join_words(runner(fault) + Arguments{"./a.out"} + fault.subject.arguments);
}

/// The end of a script whose compiler has left `$status` and `log`, for a fault that shows without a run.
std::string judging_steps(const Outcome& outcome, bool may_refuse) {
  const Verdict verdict = outcome.verdict;
  const std::string crashed =
      R"([ "$status" -gt 127 ] || grep -qE 'internal compiler error|confused by earlier errors|PLEASE submit' log)";
  const std::string marker = failure_marker(outcome);
  const std::string shows = verdict == Verdict::accepts_invalid ? R"([ "$status" = 0 ] && [ ! -s log ])"
                            : verdict == Verdict::compiler_hang
                                ? R"([ "$status" = 124 ] || [ "$status" = 137 ] || [ $(($(wc -c <log))) = 1000000 ])"
                            : !marker.empty()                    ? "grep -qF -- " + shell_quote(marker) + " log"
                            : verdict == Verdict::compiler_crash ? crashed
                                                                 : R"([ "$status" -lt 124 ])";
  return std::format(
      "{}if {}; then exit 1; fi\n{}exit 125\n",
      verdict == Verdict::accepts_invalid ? "" : "[ \"$status\" = 0 ] && echo 'it compiles' && exit 0\n", shows,
      may_refuse || verdict == Verdict::accepts_invalid
          ? std::format("if {}; then exit 125; fi\n[ \"$status\" -lt 124 ] && echo 'it is diagnosed' && exit 0\n",
                        crashed)
          : "");
}

std::string usual_steps(const Fault& fault, const SourceFile* control) {
  const Verdict verdict = fault.outcome.verdict;
  const Arguments quiet(fault.config.command_templates || fault.subject.warnings ? 0 : 1, "-w");
  const std::string text = std::format(
      R"sh({}{}
{{ timeout -k 1 {} "$@" {} 2>&1; echo $? >status; }} | head -c 1000000 >log
status=$(cat status)
[ "$status" = 0 ] || head -n 20 log
)sh",
      needs_runtime(fault) ? runtime_command(fault.config) + " || exit 125\n" : "",
      control != nullptr
          ? std::format("timeout -k 1 300 \"$@\" {} || exit 125\n",
                        join_words(quiet + build_arguments(fault.config, fault.subject, {control->name})))
          : "",
      verdict == Verdict::compiler_hang ? std::ceil(std::max(fault.outcome.compile_seconds, 10.0)) : 300,
      join_words(quiet + arguments_of(fault)));
  return text + (is_miscompile(verdict) ? "[ \"$status\" = 0 ] && [ -x a.out ] || exit 125\n" + run_steps(fault)
                                        : judging_steps(fault.outcome, control != nullptr));
}

std::string script(const Diagnosis& diagnosis) {
  const Fault& fault = diagnosis.reduction.fault;
  std::vector<std::string> names = repro_names(fault.subject.files);
  std::ranges::transform(support_files(diagnosis), std::back_inserter(names), &SourceFile::name);
  return script_opening(std::string(verdict_name(get_reported_verdict(diagnosis.reduction))), fault.config.compiler,
                        names) +
         (diagnosis.report_details && !diagnosis.report_details->steps.empty()
              ? diagnosis.report_details->steps
              : usual_steps(fault, control_of(diagnosis)));
}

std::string behaviour(const Expected& run) {
  return (run.output.empty() ? "" : excerpt(run.output, 20) + "\n") +
         (run.exit_status == abort_status               ? "(aborts)"
          : run.exit_status == 0 && !run.output.empty() ? ""
                                                        : std::format("(exit status {})", run.exit_status));
}

std::string usual_session(const Fault& fault) {
  const Outcome& outcome = fault.outcome;
  const std::string errors = boost::replace_all_copy(outcome.errors, fault.subject.files[0].name + ":",
                                                     repro_names(fault.subject.files)[0] + ":");
  return (needs_runtime(fault) ? "$ " + runtime_command(fault.config) + "\n" : "") + "$ " +
         join_words(fault.config.compiler + arguments_of(fault)) + "\n" +
         (is_miscompile(outcome.verdict)                ? run_session(fault)
          : outcome.verdict == Verdict::compiler_hang   ? "(" + outcome.detail + ")"
          : outcome.verdict == Verdict::accepts_invalid ? "(no diagnostic)"
                                                        : excerpt(errors, 25));
}

std::string report(const Diagnosis& diagnosis) {
  const Reduction& reduction = diagnosis.reduction;
  const Fault& fault = reduction.fault;
  const CompilerConfig& config = fault.config;
  const Verdict verdict = fault.outcome.verdict;
  const bool miscompile = is_miscompile(verdict);
  const std::optional<ReportDetails>& report_details = diagnosis.report_details;
  const std::string& detail = report_details ? report_details->cause : fault.outcome.detail;
  std::string text = std::format(
      "# {}{} at {} on {}{}{}\n\n", verdict_name(get_reported_verdict(reduction)),
      config.family == Family::other ? "" : std::format(" in {} {}", get_family_title(config.family), config.release),
      config.flags.empty() ? "-O0" : join_words(config.flags), config.target->triple,
      config.target->triple.starts_with(config.target->name + "-") || config.target->is_host()
          ? ""
          : " (" + config.target->name + ")",
      detail.empty() ? "" : ": " + detail);
  text += std::format("Compiler: {}\n\n", config.version);
  text += listing(fault.subject.files);

  text += fenced(report_details && !report_details->session.empty() ? report_details->session : usual_session(fault),
                 "console");
  if (reduction.mismatch)
    text += "Results differ, and nothing proves that the compiler is at fault: the program may be.\n\n" +
            fenced(reduction.mismatch->format()) +
            (miscompile ? "`repro.sh` compares the run with " + reduction.basis + ".\n" : "");
  else if (miscompile)
    text += "Expected:\n\n" + fenced(behaviour(fault.expected.value())) + "The expected result comes from " +
            reduction.basis + ".\n";
  if (report_details)
    text += report_details->note + "\n";
  if (is_watched(fault))
    text +=
        "`watch.sh` counts the accesses to the volatile variables, under Valgrind: their kind, their width in bytes, "
        "their offset and the variable's size.\n";
  if (reduction.reference && !reduction.mismatch)
    text += std::format("`{}` handles the program correctly.\n", reduction.reference->name);
  if (miscompile && config.target->devices)
    text += "The program ran on a board. An emulator, if there is one, does not show the fault.\n";
  if (miscompile && !diagnosis.emulator.empty())
    text += "The program ran on an emulator, " + diagnosis.emulator + ", and not on hardware.\n";

  if (!diagnosis.pass.evidence.empty())
    text += std::format(
        "\n## {}\n\n{}{}{}\n", reduction.mismatch ? "First pass that changes the result" : "Guilty pass",
        diagnosis.pass.name.empty() ? ""
                                    : std::format("The {} first shows with `{}`. ",
                                                  reduction.mismatch ? "difference" : "fault", diagnosis.pass.name),
        diagnosis.pass.evidence,
        diagnosis.pass.name.empty() || reduction.mismatch ? "" : " That pass may only expose a fault in another.");
  if (!diagnosis.assembly.empty())
    text += "\n## Assembly\n\n" + boost::trim_right_copy(fenced(diagnosis.assembly, "asm")) + "\n";
  if (!diagnosis.releases.empty())
    text += "\n## Versions\n\n| Compiler | Version | Result |\n|---|---|---|\n";
  for (const Release& release : diagnosis.releases)
    text += std::format("| `{}` | {} | {} |\n", join_words(release.compiler), release.version,
                        release.state == Release::State::affected ? (reduction.mismatch ? "**differs**" : "**fails**")
                        : release.state == Release::State::clean  ? "passes"
                                                                  : "cannot tell");
  text += std::format("\n## Origin\n\n{} It first failed under `{}`.", diagnosis.origin, diagnosis.found_with);
  if (!reduction.route.empty())
    text += std::format(" It had {} tokens and has {}: shakedown reduced it {}.", reduction.original_tokens,
                        reduction.tokens, reduction.route);
  return text + "\n";
}

} // namespace

std::string run_steps(const Fault& fault) {
  const Expected& expected = fault.expected.value();
  const Arguments words = runner(fault);
  const bool on_board = fault.config.target->devices != nullptr;
  const std::string needed = is_watched(fault) ? "valgrind"
                             : words.empty()   ? ""
                                               : (is_framed(fault) ? fault.config.runner() : words)[0];
  return std::format(
      R"sh({}
{} >expected
{} >input
for _ in $(seq {}); do
  {{ timeout -k 1 {} {} <input; echo $? >status; }} | head -c {} >output
  status=$(cat status)
{}  if [ "$status" != {} ]{}; then
    echo "expected exit status {} and:" && head -n 20 expected
    echo "but got $status and:" && head -n 20 output
    exit 1
  fi
done
echo 'it runs as expected'
)sh",
      needed.empty() ? "" : std::format("command -v {} >/dev/null || exit 125\n", shell_quote(needed)),
      printer_of(expected.output), printer_of(fault.subject.input), fault.retries + 1,
      std::ceil(4 * fault.subject.run_seconds) + (on_board            ? 3600
                                                  : is_watched(fault) ? 60
                                                  : is_framed(fault)  ? 5
                                                                      : 0),
      run_line(fault), expected.output.size() + 4096,
      on_board || is_framed(fault) ? "  [ \"$status\" != 125 ] || exit 125\n" : "", expected.exit_status,
      expected.exit_status == abort_status ? "" : " || ! cmp -s expected output", // as `is_same_run`
      expected.exit_status);
}

std::string run_session(const Fault& fault) {
  return std::format("$ {}{}\n{}", fault.subject.input.empty() ? "" : printer_of(fault.subject.input) + " | ",
                     run_line(fault),
                     fault.outcome.detail.empty() ? behaviour(fault.outcome.seen) : "(" + fault.outcome.detail + ")");
}

Files repro_files(const Diagnosis& diagnosis) {
  const Fault& fault = diagnosis.reduction.fault;
  Files files{{"repro.sh", script(diagnosis)}, {"report.md", report(diagnosis)}};
  const std::vector<std::string> names = repro_names(fault.subject.files);
  for (std::size_t at = 0; at < names.size(); ++at)
    files[names[at]] = fault.subject.files[at].text;
  for (const SourceFile& file : support_files(diagnosis))
    files[file.name] = file.text;
  return files;
}

} // namespace shakedown
