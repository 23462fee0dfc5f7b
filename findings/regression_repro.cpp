// A regression as a finding, with its repro folder.

#include "findings/repro.hpp"

#include "support/strings.hpp"

#include <cmath>
#include <format>

namespace shakedown {
namespace {

Arguments compile_arguments(const CompilerConfig& config, const Subject& subject) {
  return build_arguments(config, {.files = subject.files, .linkage = Linkage::none}, repro_names(subject.files));
}

/// Shell lines that leave what `compiler` makes the program cost in the file `side`, a name and a number to a line.
std::string measurement(const Regression& regression, const CompilerConfig& config, const std::string& compiler,
                        const std::string& side) {
  const Subject& subject = regression.subject;
  const std::string compile = std::format("{} {}", compiler,
                                          join_words(std::vector<std::string>(config.command_templates ? 0 : 1, "-w") +
                                                     compile_arguments(config, subject)));
  if (regression.metric == Metric::compile_time)
    return std::format("env time -f 'user %U\\nsystem %S' -o {} {} || exit 125\n", side, compile);
  std::string lines = "rm -f ./*.o\n" + compile + " || exit 125\nset_aside=$(echo ./*.o)\n";
  if (regression.metric == Metric::instructions) {
    const CompilerConfig counted = counting(config).value();
    const std::vector<std::string> link = build_arguments(counted, {.files = {}, .objects = {"@objects"}}, {});
    lines += std::format("echo \"$set_aside\" >objects\n{}{} {} || exit 125\n{} | {} >/dev/null 2>&1\n",
                         config.target->has_libc ? "" : runtime_command(config) + " || exit 125\n", compiler,
                         join_words(link), printer_of(subject.input),
                         join_words(counted.runner() + Arguments{"./a.out"} + subject.arguments));
  }
  return lines +
         std::format("# shellcheck disable=SC2086 # a list of plain names\nsh {} {} {} $set_aside >{} || exit 125\n",
                     cost_script, regression.metric == Metric::dead_code ? "calls" : info_of(regression.metric).name,
                     shell_quote(config.target->tool("nm")), side);
}

std::string script(const Regression& regression, const std::vector<std::string>& files) {
  const MetricInfo& info = info_of(regression.metric);
  const std::string verdict = regression.metric == Metric::dead_code
                                  ? std::format("if grep {} new | grep -vxFf base; then\n  echo 'the base removes that "
                                                "call'\n  exit 1\nfi\necho 'no more dead code is kept'\n",
                                                dead_mark)
                                  : std::format("awk '{{ cost[FILENAME] += $2 }} END {{\n  print \"{}: base\", "
                                                "cost[\"base\"] + 0, \"new\", cost[\"new\"] + 0\n"
                                                "  exit cost[\"new\"] >= cost[\"base\"] * {:.3f} && cost[\"new\"] >= "
                                                "cost[\"base\"] + {}\n}}' base new\n",
                                                info.name, std::floor(regression.ratio * 1000) / 1000, regression.gap);
  return script_opening(std::format("A regression in {}", info.name), regression.fresh.compiler, files) + "\n" +
         measurement(regression, regression.base, join_words(regression.base.compiler), "base") +
         measurement(regression, regression.fresh, "\"$@\"", "new") + verdict;
}

std::string report(const Regression& regression, const std::string& origin) {
  const MetricInfo& info = info_of(regression.metric);
  std::string text = std::format("# Regression in {} at {} on {}\n\n", info.name, join_words(regression.fresh.flags),
                                 regression.fresh.target->triple) +
                     listing(regression.subject.files);
  if (regression.metric == Metric::dead_code)
    text += std::format("No `{}` function is ever called. The new compiler keeps a call that the base removes.\n\n",
                        dead_mark);
  text += std::format("| | Command | Version | {} ({}) |\n|---|---|---|---|\n", info.name, info.unit);
  for (const bool is_new : {false, true}) {
    const CompilerConfig& config = is_new ? regression.fresh : regression.base;
    text += std::format("| {} | `{}` | {} | {:g} |\n", is_new ? "new" : "base",
                        join_words(config.compiler + compile_arguments(config, regression.subject)), config.version,
                        is_new ? regression.costs.fresh : regression.costs.base);
  }
  if (regression.metric == Metric::instructions)
    text += std::format("\nThose are the instructions executed in the program's own functions, counted by {}.\n",
                        counting(regression.fresh).value().runner()[0]);
  return text + "\n## Origin\n\n" + origin + "\n";
}

} // namespace

Finding make_finding(const Regression& regression, const std::string& origin) {
  const CompilerConfig& config = regression.fresh;
  Finding finding{.kind = Verdict::regression,
                  .config = config.name,
                  .target = config.target->name,
                  .family = std::string(family_name(config.family)),
                  .cause = std::format("{} of {} against {}", info_of(regression.metric).name, config.label(),
                                       regression.base.name),
                  .shape = shape_of(regression.program.get()),
                  .compiler = config.compiler,
                  .flags = config.flags,
                  .sources = repro_names(regression.subject.files)};
  finding.signature = std::format("{} ({})", finding.cause, join(finding.shape, " "));
  finding.id = std::format("{:08x}", hash_bytes(finding.signature) >> 32);
  for (std::size_t at = 0; at < finding.sources.size(); ++at)
    finding.files[finding.sources[at]] = regression.subject.files[at].text;
  finding.files[cost_script] = runtime_files().at(cost_script);
  for (const SourceFile& file :
       target_support(config, regression.subject.files, regression.metric == Metric::instructions))
    finding.files[file.name] = file.text;
  std::vector<std::string> names;
  for (const auto& [name, text] : finding.files)
    names.push_back(name);
  finding.files["repro.sh"] = script(regression, names);
  finding.files["report.md"] = report(regression, origin);
  return finding;
}

} // namespace shakedown
