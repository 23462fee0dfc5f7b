#include "farm/job.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace shakedown {
namespace {

using ModelBytes = std::array<std::uint8_t, sizeof(DataModel)>;

} // namespace

std::string compiler_of(const Arguments& line) {
  return join_words(
      {line.begin(), std::ranges::find_if(line, [](const std::string& word) { return word.starts_with('-'); })});
}

Json describe(const CompilerConfig& config) {
  return {{"compiler", config.compiler}, {"flags", config.flags},
          {"name", config.name},         {"family", config.family},
          {"version", config.version},   {"release", config.release},
          {"features", config.features}, {"model", std::bit_cast<ModelBytes>(config.model)}};
}

CompilerConfig described(const Json& json, std::shared_ptr<const Target> target) {
  return {.target = std::move(target),
          .compiler = json.at("compiler"),
          .flags = json.at("flags"),
          .name = json.at("name"),
          .family = json.at("family"),
          .version = json.at("version"),
          .release = json.at("release"),
          .model = std::bit_cast<DataModel>(json.at("model").get<ModelBytes>()),
          .features = json.at("features")};
}

} // namespace shakedown
