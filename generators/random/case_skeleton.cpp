#include "generators/random/case_skeleton.hpp"

#include "generators/random/repair.hpp"
#include "generators/random/values.hpp"
#include "program/analysis.hpp"

#include <utility>

namespace shakedown {
namespace {

constexpr std::size_t wanted_inputs = 16, least_inputs = 6;
constexpr int max_draws = 60;
constexpr std::uint64_t max_steps = 20'000, step_budget = 24'000; ///< for one input, and for a case

class InputSelector {
public:
  InputSelector(CaseSkeleton skeleton, RandomSource& random_source)
      : random_source_(random_source), skeleton_(std::move(skeleton)),
        test_{std::move(skeleton_.program), skeleton_.entry} {}

  std::optional<Case> run() {
    drop_unused_globals();
    if (analyse(test_.program) || !find_objects())
      return std::nullopt;
    std::vector<std::string> spare;
    std::map<std::uint32_t, int> faults; // by node
    std::optional<Interpreter> interpreter(std::in_place, test_.program, RunOptions{.max_steps = max_steps});
    if (!skeleton_.preset.empty() && (declared_ = interpreter->declared_image(test_.objects)).empty())
      return std::nullopt;
    for (int draws = 0, repairs = 0, endless = 0; !has_enough() && (!spare.empty() || draws < max_draws);) {
      std::string input = spare.empty() ? draw_input(draws++) : std::move(spare.back());
      if (!spare.empty())
        spare.pop_back();
      std::string image = input;
      const Execution execution = interpreter->call(test_.entry, test_.objects, test_.mask, image);
      if (!execution.evaluation_error) {
        test_.inputs.push_back({std::move(input), checksum(image)});
        test_.steps += execution.steps;
        continue;
      }
      if (execution.evaluation_error->kind == EvaluationError::Kind::limit && ++endless > 3)
        break;
      // Plain code that most inputs can run is worth more than the odd input that it cannot.
      if (!skeleton_.single_input && (++faults[execution.evaluation_error->node] < 2 + std::ssize(test_.inputs) / 2 ||
                                      repairs == skeleton_.max_repairs))
        continue;
      if (++repairs > skeleton_.max_repairs || !repair(test_.program, *execution.evaluation_error, random_source_) ||
          analyse(test_.program))
        return std::nullopt;
      interpreter.emplace(test_.program, RunOptions{.max_steps = max_steps});
      for (Case::Input& kept : std::exchange(test_.inputs, {}))
        spare.push_back(std::move(kept.image));
      spare.push_back(std::move(input));
      test_.steps = 0;
      faults.clear();
    }
    if (test_.inputs.size() < (skeleton_.single_input || !skeleton_.preset.empty() ? 1 : least_inputs))
      return std::nullopt;
    return std::move(test_);
  }

private:
  struct Slot {
    Leaf leaf;
    std::uint32_t object;
  };

  bool has_enough() const {
    const std::size_t count = test_.inputs.size();
    return count >= (skeleton_.single_input               ? 1
                     : test_.steps > step_budget          ? least_inputs
                     : room_ < DataModel{}.max_case_bytes ? wanted_inputs / 2
                                                          : wanted_inputs);
  }

  void drop_unused_globals() {
    Program& program = test_.program;
    std::vector<bool> used(program.variables.size());
    for_each_node_in(program, [&](const Node& node) {
      if (node.op == Op::variable)
        used[node.ref] = true;
    });
    std::erase_if(program.globals, [&](const Node& global) { return !used[global.ref]; });
  }

  bool find_objects() {
    expose_objects(test_, [&](const Leaf& leaf, std::uint32_t object) { slots_.push_back({leaf, object}); });
    return !slots_.empty() && test_.mask.size() <= room_ && test_.objects.size() <= room_ / 16 &&
           data_bytes(test_.program) <= 3 * room_;
  }

  std::string draw_input(int number) {
    const Types& types = test_.program.types;
    std::string image(test_.mask.size(), '\0');
    // Wild values come first, so that repairs happen before many inputs would have to be run again.
    const auto usual =
        skeleton_.single_input ? random_source_.pick({Spread::tiny, Spread::small})
        : number < 3           ? Spread::mixed
                     : random_source_.pick({Spread::tiny, Spread::small, Spread::small, Spread::half, Spread::near,
                                            Spread::near, Spread::boundary, Spread::any, Spread::mixed, Spread::mixed});
    u128 previous = 0;
    for (const auto& [leaf, object] : slots_) {
      const TypeInfo& type = types[leaf.type];
      u128 value = 0;
      if (skeleton_.preset.contains(object) && (number == 0 || random_source_.percent(80))) {
        value = read_bits(bytes_of(declared_), leaf.bit_offset, leaf.width, types.model().big_endian);
      } else if (const auto range = skeleton_.ranges.find(object); range != skeleton_.ranges.end()) {
        const auto [low, high] = range->second;
        value = type.wrap(static_cast<u128>(random_source_.percent(40) ? high : random_source_.between(low, high)));
      } else if (const std::uint64_t dice = random_source_.below(16); dice == 0 && type.is_integer()) {
        value = type.wrap(previous);
      } else {
        value = draw_value(random_source_, type, dice < 3 ? Spread::mixed : usual, skeleton_.constants);
      }
      // The harness writes zeros to its unused bits. In a negative one, no program of plain C would have those.
      if (type.is_bit_int)
        value &= type.max();
      write_bits(bytes_of(image), leaf.bit_offset, leaf.width, types.model().big_endian, previous = value);
    }
    return image;
  }

  RandomSource& random_source_;
  CaseSkeleton skeleton_;
  Case test_;
  std::size_t room_ = test_.program.types.model().max_case_bytes;
  std::vector<Slot> slots_;
  std::string declared_;
};

} // namespace

std::optional<Case> finish(CaseSkeleton skeleton, RandomSource& random_source) {
  return InputSelector(std::move(skeleton), random_source).run();
}

} // namespace shakedown
