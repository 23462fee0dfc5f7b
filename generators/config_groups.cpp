#include "generators/config_groups.hpp"

#include "generators/random.hpp"

#include <algorithm>

namespace shakedown {

std::vector<Group> group_by_model(const std::vector<CompilerConfig>& configs) {
  std::vector<Group> groups;
  for (const CompilerConfig& config : configs) {
    const DataModel model = generation_model(config.model);
    auto group = std::ranges::find(groups, model, &Group::model);
    if (group == groups.end())
      group = groups.insert(group, {model, config.features, {}});
    group->features = {
        group->features.gnu && config.features.gnu, group->features.shuffle_vector && config.features.shuffle_vector,
        group->features.bit_int && config.features.bit_int, group->features.setjmp && config.features.setjmp,
        group->features.convert_vector && config.features.convert_vector};
    group->configs.push_back(&config);
  }
  return groups;
}

} // namespace shakedown
