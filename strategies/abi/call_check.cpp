#include "strategies/abi/call_check.hpp"

#include "oracles/batch.hpp"

#include <nlohmann/json.hpp>

#include <format>

namespace shakedown {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AbiType, scalar, lanes, members, is_union, is_packed, bits, length, alignment)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Call, values, named, salt)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(FailedCall, call, callee_compiler, callee_flags, later_calls)

namespace {

/// In bytes, with room to spare: a small machine keeps constants in RAM.
constexpr std::uint64_t ram_per_call = 600;

void add_call(Halves& halves, const CallText& text) {
  halves[caller_side].text += text.shared + "\n" + text.caller;
  halves[callee_side].text += text.shared + "\n" + text.callee;
}

Halves empty_halves() { return {{{"caller.c", ""}, {"callee.c", ""}}}; }

/// Runs the calls from `first` to before `end`, and prints a mark for each as soon as it returns.
SourceFile driver(std::size_t first, std::size_t end) {
  std::string declarations, steps;
  for (std::size_t at = first; at < end; ++at) {
    declarations += std::format("int {}main(void);\n", case_prefix(at));
    steps += std::format("  putchar({}main() ? 'x' : '.');\n  fflush(0);\n", case_prefix(at));
  }
  return {"driver.c", std::format("#include <stdio.h>\n{}int main(void) {{\n{}  return 0;\n}}\n", declarations, steps)};
}

Halves make_batch_halves(std::span<const Call> calls, const DataModel& model) {
  Halves halves = empty_halves();
  for (std::size_t index = 0; index < calls.size(); ++index)
    add_call(halves, print_call(calls[index], model, case_prefix(index)));
  return halves;
}

/// As `screen_calls`, but it stops short if they do not build.
ScreeningResult run_together(Checker& checker, const Pair& pair, std::span<const Call> calls) {
  ScreeningResult result;
  std::vector<bool>& passed = result.passed;
  const MixedBuild build(checker, pair, make_batch_halves(calls, pair[caller_side].model));
  while (passed.size() < calls.size()) {
    const Outcome outcome =
        build.check({driver(passed.size(), calls.size())}, Expected{std::string(calls.size() - passed.size(), '.')});
    // A large file may only be slow to compile.
    if (is_failure(outcome.verdict) && outcome.verdict != Verdict::compiler_hang)
      result.failed_batches = {calls};
    if (outcome.verdict != Verdict::pass && !is_miscompile(outcome.verdict))
      break;
    for (const char mark : outcome.seen.output.substr(0, calls.size() - passed.size()))
      passed.push_back(mark == '.');
    if (passed.size() < calls.size())
      passed.push_back(false); // it ended the process
  }
  return result;
}

} // namespace

std::vector<SourceFile> CallProgram::get_files() const {
  std::vector<SourceFile> files(halves.begin(), halves.end());
  files.append_range(drivers);
  return files;
}

CallProgram make_call_program(std::span<const Call> calls, const DataModel& model) {
  if (calls.size() > 1)
    return {.halves = make_batch_halves(calls, model),
            .drivers = {driver(0, calls.size())},
            .expected = {std::string(calls.size(), '.')}};
  CallProgram program{.halves = empty_halves()};
  add_call(program.halves, print_call(calls.front(), model));
  return program;
}

Outcome check_calls(Checker& checker, const Pair& pair, std::span<const Call> calls) {
  const CallProgram program = make_call_program(calls, pair[caller_side].model);
  return MixedBuild(checker, pair, program.halves).check(program.drivers, program.expected);
}

ScreeningResult screen_calls(Checker& checker, const Pair& pair, std::span<const Call> calls) {
  const std::optional<Target::Memory>& memory = pair[caller_side].target->memory;
  ScreeningResult result;
  if (!memory || calls.size() * ram_per_call <= memory->ram)
    result = run_together(checker, pair, calls);
  // What does not build, or does not fit the target, is halved.
  const std::span rest = calls.subspan(result.passed.size());
  if (rest.size() > 2)
    for (const std::span half : {rest.first(rest.size() / 2), rest.subspan(rest.size() / 2)}) {
      const ScreeningResult part = screen_calls(checker, pair, half);
      result.passed.append_range(part.passed);
      result.failed_batches.append_range(part.failed_batches);
    }
  result.passed.resize(calls.size());
  return result;
}

Pair with_standard_abi(Pair pair) {
  for (CompilerConfig& config : pair)
    if (abi_flags(config.flags) != machine_flags(config.flags))
      config = config.with_flags(abi_neutral_flags(config.flags) + machine_flags(config.flags));
  return pair;
}

std::string FailedCall::stored() const { return nlohmann::json(*this).dump(); }
FailedCall FailedCall::load(const std::string& stored) { return nlohmann::json::parse(stored).get<FailedCall>(); }

} // namespace shakedown
