#pragma once

#include "toolchain/compiler_config.hpp"

namespace shakedown {

/// Configs that can share cases, with the extensions that all of them have.
struct Group {
  DataModel model;
  Features features;
  std::vector<const CompilerConfig*> configs;
};
std::vector<Group> group_by_model(const std::vector<CompilerConfig>& configs);

} // namespace shakedown
