#include "oracles/mixed_build.hpp"

#include "oracles/cost.hpp"

namespace shakedown {

Arguments abi_flags(const Arguments& flags) { return remove_flags(flags, FlagProperty::abi_neutral); }
Arguments abi_neutral_flags(const Arguments& flags) { return select_flags(flags, FlagProperty::abi_neutral); }
Arguments machine_flags(const Arguments& flags) { return select_flags(flags, FlagProperty::selects_machine); }

bool share_abi(const CompilerConfig& one, const CompilerConfig& other) {
  const auto layout = [](const CompilerConfig& config) {
    const DataModel& model = config.model;
    return std::tuple(config.target->name, model.int_size, model.long_size, model.pointer_size, model.big_endian,
                      model.pack, abi_flags(config.flags));
  };
  // No ABI says what a flag such as -fpack-struct means, so each compiler answers only to itself.
  return layout(one) == layout(other) &&
         (one.compiler == other.compiler || abi_flags(one.flags) == machine_flags(one.flags));
}

std::array<Side, 2> linking_order(const Pair& pair) {
  // A compiler that is neither GCC nor Clang may bring a linker that reads only its own objects well.
  return pair[caller_side].family == Family::other ? std::array{callee_side, caller_side}
                                                   : std::array{caller_side, callee_side};
}

MixedBuild::MixedBuild(Checker& checker, const Pair& pair, const Halves& halves) : checker_(checker), pair_(pair) {
  for (const Side side : {caller_side, callee_side})
    if (objects_.emplace_back(checker.build(pair[side], {{halves[side]}, Linkage::none})).outcome.verdict !=
        Verdict::pass) {
      broken_ = side;
      return;
    }
}

Outcome MixedBuild::check(const std::vector<SourceFile>& more, const std::optional<Expected>& expected) const {
  if (broken_)
    return objects_.back().outcome;
  const Subject subject{
      .files = more, .run_seconds = run_seconds, .objects = objects_of(objects_[0]) + objects_of(objects_[1])};
  Outcome refusal;
  for (const Side side : linking_order(pair_)) {
    const Binary binary = checker_.build(pair_[side], subject);
    if (binary.outcome.verdict == Verdict::pass)
      return checker_.run(pair_[side], binary, subject, expected);
    refusal = binary.outcome;
  }
  return {.verdict = Verdict::not_run, .detail = "the caller and the callee do not link: " + refusal.detail};
}

} // namespace shakedown
