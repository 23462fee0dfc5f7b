// From a call that went wrong to a finding: the simplest call and the fewest flags, and which side is to blame.

#include "findings/repro.hpp"
#include "strategies/abi/call_check.hpp"
#include "strategies/minimize_batch.hpp"

#include <format>
#include <set>

namespace shakedown {
namespace {

constexpr std::size_t screen_width = 16;

Side opposite(Side side) { return side == caller_side ? callee_side : caller_side; }

/// A config of the campaign, or else that compiler as this machine has it.
std::optional<CompilerConfig> callee_of(const TriageRequest& triage_request, const FailedCall& failed) {
  for (const CompilerConfig& config : triage_request.configs)
    if (config.compiler == failed.callee_compiler && share_abi(config, triage_request.config))
      return config.with_flags(failed.callee_flags);
  std::optional<CompilerConfig> config =
      try_config(triage_request.registry.checker.process_runner(), triage_request.config.target,
                 failed.callee_compiler + failed.callee_flags);
  if (config)
    config->runtime = triage_request.config.runtime;
  return config;
}

class CallInquiry {
public:
  CallInquiry(const TriageRequest& triage_request, Pair pair, std::vector<Call> calls)
      : triage_request_(triage_request), checker_(triage_request.registry.checker), pair_(std::move(pair)),
        calls_(std::move(calls)) {}

  TriageResult examine() {
    if (!fails(pair_, calls_))
      return {.cause = "the call did not go wrong again"};
    calls_ = minimize_batch(std::move(calls_), [&](const std::vector<Call>& rest) {
      return !triage_request_.search.is_over() && fails(pair_, rest);
    });
    for (std::size_t index = 0; index < calls_.size(); ++index)
      while (!triage_request_.search.is_over() && simplify_call(index)) {
      }
    simplify_pair();
    const Side side = blame();
    const CallProgram program = make_call_program(calls_, model());
    Fault fault{pair_[side], {}, check_calls(checker_, pair_, calls_), program.expected};
    if (!is_miscompile(fault.outcome.verdict))
      return {.cause = "the call goes wrong only now and then"};
    fault.subject = {.files = program.get_files(), .run_seconds = MixedBuild::run_seconds};
    return conclude(
        triage_request_,
        {.reduction = {fault, "the program itself, which only passes constants and compares them"},
         .found_with = triage_request_.config.name,
         .releases = try_releases(triage_request_.registry, fault,
                                  [&](const CompilerConfig& release) { return with_stand_in(side, release); }),
         .emulator = emulator_of(checker_.process_runner(), fault.config),
         .report_details = report_details(fault, side)});
  }

private:
  const DataModel& model() const { return pair_[caller_side].model; }
  bool is_one_compiler() const { return pair_[0].compiler == pair_[1].compiler; }

  /// Twice, since what a callee finds in the wrong place may be right by chance.
  bool fails(const Pair& pair, std::span<const Call> calls) const {
    const CallProgram program = make_call_program(calls, model());
    const MixedBuild build(checker_, pair, program.halves);
    const auto fails_once = [&] { return is_miscompile(build.check(program.drivers, program.expected).verdict); };
    return fails_once() && fails_once(); // NOLINT(misc-redundant-expression): the failure must repeat
  }

  bool simplify_call(std::size_t call_index) {
    const std::vector<Call> calls = simpler_calls(calls_[call_index], model());
    for (std::size_t first = 0; first < calls.size() && !triage_request_.search.is_over(); first += screen_width) {
      const std::span some = std::span(calls).subspan(first, std::min(screen_width, calls.size() - first));
      // Screening tests each candidate by itself, which says nothing about a failure that needs several calls.
      const std::vector<bool> passed =
          calls_.size() == 1 ? screen_calls(checker_, pair_, some).passed : std::vector<bool>(some.size());
      for (std::size_t at = 0; at < some.size(); ++at) {
        std::vector<Call> candidate = calls_;
        candidate[call_index] = some[at];
        if (!passed[at] && fails(pair_, candidate)) {
          calls_ = std::move(candidate);
          return true;
        }
      }
    }
    return false;
  }

  void simplify_pair() {
    const auto offer = [&](Side side, const CompilerConfig& config) {
      Pair pair = pair_;
      pair[side] = config;
      if (config.name != pair_[side].name && fails(pair, calls_))
        pair_ = pair;
    };
    // A config that disagrees with itself needs no other.
    for (const Side side : {caller_side, callee_side})
      offer(side, pair_[opposite(side)]);
    for (const Side side : {caller_side, callee_side})
      for (const Arguments& group : flag_groups(abi_neutral_flags(pair_[side].flags))) {
        std::vector<std::string> fewer;
        for (const Arguments& other : flag_groups(pair_[side].flags))
          fewer = other == group ? fewer : fewer + other;
        offer(side, pair_[side].with_flags(fewer));
      }
  }

  /// What comes of the call when another compiler takes one side's place, with that side's flags.
  Verdict with_stand_in(Side side, const CompilerConfig& compiler) const {
    Pair pair = pair_;
    for (const Side each : {caller_side, callee_side})
      if (each == side || is_one_compiler())
        pair[each] = compiler.with_flags(pair_[each].flags);
    return check_calls(checker_, pair, calls_).verdict;
  }

  /// The side that the witnesses disagree with. The first is the target's own compiler, and settles a tie.
  Side blame() const {
    std::array<int, 2> odd{};
    int weight = 3;
    for (const CompilerConfig& reference_compiler :
         triage_request_.registry.reference_compilers(pair_[caller_side], false)) {
      if (is_one_compiler() || reference_compiler.target->name != pair_[0].target->name)
        continue;
      for (const Side side : {caller_side, callee_side})
        odd[side] += is_miscompile(with_stand_in(opposite(side), reference_compiler)) ? weight : 0;
      weight = 2;
    }
    return odd[callee_side] > odd[caller_side] ? callee_side : caller_side;
  }

  ReportDetails report_details(const Fault& fault, Side blamed) const {
    const CompilerConfig& peer = pair_[opposite(blamed)];
    std::set<std::string> traits;
    for (const Call& call : calls_)
      traits.insert_range(traits_of(call, false));
    const bool is_batch = calls_.size() > 1;
    ReportDetails report_details{
        .generator = "abi",
        .cause = is_batch ? "calls fail only in a batch" : "a caller and a callee disagree",
        .note = is_batch ? "The program prints `.` for each call that goes right, and `x` for each that does not."
                         : std::format(
                               "The exit status is the number of an argument that arrived wrong, or {} for the result.",
                               wrong_result),
        .shape = {traits.begin(), traits.end()}};
    if (!is_one_compiler())
      report_details.note += std::format(
          " The other compiler is {}. The target's own GCC and the newest Clang were asked which side to blame; only "
          "the ABI's text can settle it. The table of versions puts each release in the place of `{}`.",
          peer.version, join_words(fault.config.compiler));
    if (!fault.config.target->has_libc) {
      report_details.steps = runtime_command(fault.config) + " || exit 125\n";
      report_details.session = "$ " + runtime_command(fault.config) + "\n";
    }
    const auto command = [&](Side side, const Subject& subject, const std::vector<std::string>& names,
                             bool for_script) {
      const bool is_swapped = for_script && (side == blamed || is_one_compiler());
      return (is_swapped ? "\"$@\"" : join_words(pair_[side].compiler)) + " " +
             join_words(build_arguments(pair_[side], subject, names));
    };
    for (const Side side : {caller_side, callee_side}) {
      const Subject half{.files = {}, .linkage = Linkage::none};
      const std::vector<std::string> name{fault.subject.files[side].name};
      report_details.steps += "timeout -k 1 300 " + command(side, half, name, true) + " || exit 125\n";
      report_details.session += "$ " + command(side, half, name, false) + "\n";
    }
    const Subject whole{.files = {}, .objects = {"caller.o", "callee.o"}};
    const std::vector<std::string> drivers =
        is_batch ? std::vector<std::string>{fault.subject.files.back().name} : std::vector<std::string>{};
    const auto [first, second] = linking_order(pair_);
    report_details.steps += std::format("{} 2>/dev/null || {} || exit 125\n{}", command(first, whole, drivers, true),
                                        command(second, whole, drivers, true), run_steps(fault));
    report_details.session +=
        std::format("$ {}{}\n{}", command(first, whole, drivers, false),
                    is_one_compiler() ? "" : " || " + command(second, whole, drivers, false), run_session(fault));
    return report_details;
  }

  const TriageRequest& triage_request_;
  Checker& checker_;
  Pair pair_;
  std::vector<Call> calls_; ///< several only if the failure needs a batch
};

/// A half that does not compile is a program like any other.
TriageResult examine_half(const TriageRequest& triage_request) {
  const Subject subject{parted(triage_request.failure.source), Linkage::none};
  const OracleResult oracle_result = ProgramOracle(triage_request.registry, subject)(triage_request.config);
  if (!is_failure(oracle_result.outcome.verdict))
    return {.cause = oracle_result.outcome.verdict == Verdict::pass ? "it compiles after all"
                                                                    : oracle_result.outcome.detail};
  return conclude(triage_request, diagnose(triage_request.registry,
                                           reduce(triage_request.registry, triage_request.config, subject,
                                                  oracle_result, {triage_request.search}),
                                           triage_request.config));
}

} // namespace

TriageResult examine_call(const TriageRequest& triage_request) {
  if (!is_miscompile(triage_request.failure.verdict))
    return examine_half(triage_request);
  const FailedCall failed = FailedCall::load(triage_request.failure.fallback);
  const std::optional<CompilerConfig> callee = callee_of(triage_request, failed);
  if (!callee)
    return {.cause = std::format("the callee's compiler, {}, does not work here", join_words(failed.callee_compiler))};
  std::vector calls{failed.call};
  calls.append_range(failed.later_calls);
  return CallInquiry(triage_request, with_standard_abi({triage_request.config, *callee}), std::move(calls)).examine();
}

} // namespace shakedown
