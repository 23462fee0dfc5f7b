#include "strategies/stress/scaling_test.hpp"

#include <boost/algorithm/string/predicate.hpp>

#include <format>
#include <sstream>

namespace shakedown {

Subject ScalingTest::subject(std::uint64_t size) const {
  return {.files = {{"repro.c", growth_.text(size)}}, .run_seconds = 20, .compile_seconds = time_limit()};
}

Binary ScalingTest::compile(std::uint64_t size) const {
  Subject object = subject(size);
  object.linkage = Linkage::none;
  return checker_.build(config_, object);
}

Outcome ScalingTest::check(std::uint64_t size) const {
  const Binary object = compile(size);
  // On a bare machine a frame of this size could overflow the stack, which is no fault of the compiler.
  const std::optional<Target::Memory>& memory = config_.target->memory;
  if (object.outcome.verdict != Verdict::pass || (memory && size > memory->stack() / 64))
    return object.outcome;
  Outcome outcome = checker_.check(
      config_, {.files = {}, .run_seconds = subject(size).run_seconds, .objects = objects_of(object)}, Expected{});
  outcome.compile_seconds = object.outcome.compile_seconds;
  return outcome;
}

bool ScalingTest::is_fair_limit(const Outcome& outcome, std::uint64_t size) const {
  const auto says = [&](const char* words) { return boost::contains(outcome.errors, words); };
  if (size <= growth_.axis->minimum)
    return false;
  // When the assembler complains, the compiler has written bad code and not noticed. A linker's is the code model's
  // limit.
  if (outcome.verdict == Verdict::rejects_valid)
    return !says("Assembler messages") && !says("fixup") && !outcome.errors.empty();
  return outcome.verdict == Verdict::link_failure && (says("relocation") || says("overflow") || says("out of range"));
}

std::optional<ScalingTest::Timing> ScalingTest::time(std::uint64_t size) const {
  const Outcome small = compile(size / 4).outcome, large = compile(size).outcome;
  if (small.verdict != Verdict::pass || (large.verdict != Verdict::pass && !ran_out_of_time(large)))
    return std::nullopt;
  return Timing{small.compile_seconds, large.compile_seconds};
}

std::string ScalingFailure::stored() const {
  return std::format("{}\n{}\n{} {:d}\n", growth.axis->name, growth.type, size, is_steep);
}

std::optional<ScalingFailure> ScalingFailure::load(const std::string& stored) {
  std::istringstream lines(stored);
  std::string name;
  ScalingFailure scaling_failure{};
  std::getline(std::getline(lines, name), scaling_failure.growth.type) >> scaling_failure.size >>
      scaling_failure.is_steep;
  const auto axis = std::ranges::find(stress_axes(), name, &Axis::name);
  if (!lines || axis == stress_axes().end())
    return std::nullopt;
  scaling_failure.growth.axis = &*axis;
  return scaling_failure;
}

bool names_its_site(const Outcome& outcome) {
  return outcome.verdict == Verdict::compiler_crash &&
         (boost::contains(outcome.detail, ", at ") || boost::contains(outcome.errors, "Assertion `"));
}

std::string ScalingFailure::cause(const Outcome& outcome) const {
  if (is_steep)
    return "compile time is superlinear in " + growth.axis->name;
  return names_its_site(outcome) ? outcome.detail : "it breaks on many " + growth.axis->name;
}

} // namespace shakedown
