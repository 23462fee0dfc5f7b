#include "findings/finding.hpp"

#include "findings/fault_matching.hpp"
#include "findings/finding_json.hpp"
#include "findings/repro.hpp"
#include "program/builtins.hpp"
#include "support/strings.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <format>
#include <regex>
#include <set>
#include <sstream>

namespace shakedown {
namespace {

constexpr std::size_t max_assembly_lines = 100;

/// What a node contributes to a shape. Forms that one fault may take either way get one word.
std::string trait(const Program& program, const Node& node) {
  if (node.op == Op::variable && program.variables[node.ref].is_watched())
    return "volatile";
  const Op op = is_store(node.op) ? node.compound_operator : node.op;
  const TypeInfo& type = program.types[node.result];
  if (type.kind == Kind::vector || type.kind == Kind::floating)
    return (type.kind == Kind::vector ? "vector" : "float") + std::string(is_arithmetic(op) ? spelling(op) : "");
  if (node.op == Op::builtin)
    return is_builtin(node, Builtin::printf) ? "" : std::string(builtin_info(node.ref).name.substr(0, 6));
  switch (op) {
  case Op::subtract: return "+";
  case Op::remainder: return "/";
  case Op::logical_or:
  case Op::logical_and:
  case Op::conditional:
  case Op::if_: return "branch";
  case Op::for_:
  case Op::do_:
  case Op::goto_: return "loop";
  case Op::switch_: return "switch";
  case Op::member: return node.bits != 0 ? "bit-field" : "struct";
  case Op::index: return "array";
  case Op::address: return "pointer";
  default:
    if (is_comparison(op) || op == Op::logical_not)
      return "compare";
    return is_arithmetic(op) || op == Op::complement ? std::string(spelling(op)) : type.bits > 64 ? "int128" : "";
  }
}

/// The instructions and their labels and constants, without what is only for the linker or a debugger.
std::string assembly_of(Checker& checker, const Fault& fault) {
  const CompilerConfig& config = fault.config;
  if (!is_miscompile(fault.outcome.verdict) || fault.subject.files.size() > 1 || config.family == Family::other ||
      config.uses_lto())
    return "";
  const Binary built = checker.build(config.with_more({"-S", "-g0", "-o", "code.s"}),
                                     {.files = fault.subject.files, .linkage = Linkage::none});
  if (built.outcome.verdict != Verdict::pass || !fs::exists(built.directory / "code.s"))
    return "";
  static const std::regex wanted(
      R"(\s*(\.(\d?byte|word|long|quad|short|zero|ascii|asciz|string)\s|\.?[\w.$]+:|[a-zA-Z]).*)"),
      noise(R"(\.L(F[BE]|func_end)\d+:.*)");
  std::vector<std::string> lines;
  std::istringstream text(read_file(built.directory / "code.s"));
  for (std::string line; std::getline(text, line) && lines.size() <= max_assembly_lines;)
    if (line.size() < 200 && std::regex_match(line, wanted) && !std::regex_match(line, noise))
      lines.push_back(line);
  return lines.size() > max_assembly_lines ? "" : join(lines, "\n");
}

} // namespace

std::vector<std::string> shape_of(const Program* program) {
  std::set<std::string> traits;
  if (program != nullptr)
    for_each_node_in(*program, [&](const Node& node) { traits.insert(trait(*program, node)); });
  traits.erase("");
  return {traits.begin(), traits.end()};
}

bool Finding::has_standard_flags() const {
  return std::ranges::all_of(flag_groups(flags), [](const Arguments& group) {
    return starts_with_any(group[0], {"-O", "-march=", "-mcpu=", "-mtune=", "-mfpu=", "-mthumb"}) ||
           is_language_flag(group);
  });
}

bool Finding::is_of(const CompilerConfig& other) const {
  // Findings of 0.3.1 and earlier have such flags as -B among `flags`.
  const Arguments command = compiler + select_flags(flags, FlagProperty::selects_compiler);
  return target == other.target->name &&
         (command == as_c_driver(other).compiler || command == as_cpp_driver(other).compiler);
}

Diagnosis diagnose(CompilerRegistry& registry, Reduction reduction, const CompilerConfig& found_with) {
  Diagnosis diagnosis{std::move(reduction), found_with.name};
  const Fault& fault = diagnosis.reduction.fault;
  diagnosis.pass = find_guilty_pass(registry.checker, fault, true);
  diagnosis.releases = try_releases(registry, fault);
  diagnosis.assembly = assembly_of(registry.checker, fault);
  diagnosis.emulator = emulator_of(registry.checker.process_runner(), fault.config);
  return diagnosis;
}

std::string emulator_of(ProcessRunner& process_runner, const CompilerConfig& config) {
  const Arguments& runner = config.runner();
  if (runner.empty() || config.target->devices)
    return "";
  const ProcessResult asked = process_runner.ask({runner[0], "--version"});
  const std::string version = asked.succeeded() && !asked.out.empty() ? excerpt(asked.out, 1) : runner[0];
  return version.substr(0, version.find('\n'));
}

Finding make_finding(const Diagnosis& diagnosis) {
  const Fault& fault = diagnosis.reduction.fault;
  const CompilerConfig& config = fault.config;
  const bool miscompile = is_miscompile(fault.outcome.verdict);
  Finding finding{.kind = fault.outcome.verdict,
                  .is_proven = !diagnosis.reduction.mismatch,
                  .config = diagnosis.found_with,
                  .target = config.target->name,
                  .files = repro_files(diagnosis),
                  .family = std::string(family_name(config.family)),
                  .cause = miscompile ? diagnosis.pass.stem() : fault.outcome.detail,
                  .shape = shape_of(diagnosis.reduction.program.get()),
                  .compiler = config.compiler,
                  .flags = config.flags,
                  .sources = repro_names(fault.subject.files),
                  .only_compiles = fault.subject.linkage == Linkage::none,
                  .expected_output = fault.expected.value_or(Expected{}).output,
                  .expected_status = fault.expected.value_or(Expected{}).exit_status,
                  .run_seconds = fault.subject.run_seconds,
                  .arguments = fault.subject.arguments,
                  .input = fault.subject.input};
  if (const std::optional<ReportDetails>& report_details = diagnosis.report_details) {
    finding.cause = std::format("[{}] {}", report_details->generator, report_details->cause);
    finding.shape = report_details->shape;
  }
  for (const Release& release : diagnosis.releases)
    if (release.state != Release::State::unknown)
      (release.state == Release::State::affected ? finding.affected : finding.clean)
          .push_back(boost::replace_first_copy(get_driver(release.compiler), config.target->triple + "-", ""));
  std::vector<std::string> compilers;
  for (const std::string& compiler :
       finding.affected.empty() ? std::vector<std::string>{get_driver(config.compiler)} : finding.affected)
    compilers.push_back(fs::path(compiler).filename());
  finding.signature =
      std::format("{}{}: {}", join(compilers, ", "), config.target->is_host() ? "" : " [" + finding.target + "]",
                  (finding.cause.empty() && miscompile ? "no optional pass" : finding.cause) +
                      (miscompile && !finding.shape.empty() ? std::format(" ({})", join(finding.shape, " ")) : ""));
  // Campaigns and files of known findings hold ids, so what is hashed stays as it is.
  const bool is_shapeless = miscompile && finding.shape.empty() && !diagnosis.report_details;
  finding.id = std::format("{:08x}", hash_bytes(finding.signature + (is_shapeless ? " ()" : ""),
                                                miscompile ? 0 : static_cast<std::uint64_t>(finding.kind)) >>
                                         32);
  return finding;
}

bool is_tried_by_script(const Finding& finding) {
  return finding.kind == Verdict::regression || finding.kind == Verdict::accepts_invalid || has_report_details(finding);
}

bool is_fixed(Checker& checker, const Finding& finding, const CompilerConfig& config) {
  validate_file_names(finding);
  if (is_tried_by_script(finding)) {
    const TempDirectory directory = checker.process_runner().make_temp_directory();
    write_directory(directory.path(), finding.files);
    const std::string compiler = config.compiler == finding.compiler ? "" : join(config.compiler, " ");
    return checker.process_runner()
        .run({.words = {"env", "CC=" + compiler, "sh", "repro.sh"}, .directory = directory.path(), .seconds = 600})
        .succeeded();
  }
  Subject subject{.files = {},
                  .linkage = finding.only_compiles ? Linkage::none : Linkage::hosted,
                  .arguments = finding.arguments,
                  .input = finding.input,
                  .run_seconds = finding.run_seconds};
  for (const std::string& name : finding.sources)
    subject.files.push_back({name, finding.files.at(name)});
  const CompilerConfig same_flags = select_language(config, subject.files).with_flags(finding.flags);
  const Outcome outcome =
      is_miscompile(finding.kind)
          ? checker.check(same_flags, subject, Expected{finding.expected_output, finding.expected_status})
          : checker.build(same_flags, subject).outcome;
  return outcome.verdict == Verdict::pass;
}

} // namespace shakedown
