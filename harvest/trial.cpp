#include "harvest/trial.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <sstream>

namespace shakedown::harvest {
namespace {

using nlohmann::json;

std::string text_of(const json& bytes) {
  const auto codes = bytes.get<std::vector<unsigned char>>();
  return {codes.begin(), codes.end()};
}

std::optional<SearchTrial::Value> value_of(const json& cell, const char* key) {
  if (!cell.contains(key))
    return std::nullopt;
  const json& value = cell[key];
  return SearchTrial::Value{value["bits"],
                            value.value("object", -1L),
                            value.value("offset", 0L),
                            value.value("function", -1L),
                            value.contains("text") ? std::optional(text_of(value["text"])) : std::nullopt,
                            value.contains("only_sign")};
}

SearchTrial trial_of(const Unit& unit, const json& line) {
  SearchTrial trial{line["purpose"], line["end"],         line["why"], unit.sites.at(line["site"]),
                    line["input"],   line["wrote_static"]};
  if (!line["file"].empty())
    trial.where = {text_of(line["file"]), line["line"]};
  for (const Root& root : unit.roots)
    trial.objects.push_back(
        {name_of(unit, root), root.shape, sd_root_object, 0, root.count * unit.shapes[root.shape].size});
  for (const json& object : line["objects"])
    trial.objects.push_back({object["name"], object["shape"], object["origin"], object["low"], object["high"]});
  for (const json& cell : line["cells"])
    trial.cells.push_back({cell["object"], cell["offset"], cell["shape"], cell["key"], cell["is_bit_field"],
                           cell.value("path", ""), value_of(cell, "before"), value_of(cell, "after")});
  for (const json& effect : line["effects"])
    trial.effects.push_back(
        {effect["call"], effect["name"], effect["to"], effect["source"], effect["target"], effect["size"]});
  for (const json& change : line["changes"])
    trial.changes.push_back({change["cell"], change["read"], change["bits"]});
  trial.branches = line["branches"].get<std::vector<unsigned>>();
  trial.calls = text_of(line["calls"]);
  return trial;
}

std::string input_with_seed(sd_u64 seed, const Slots& slots) {
  std::string text = std::format("{:x} {:x}", seed, slots.size());
  for (const auto& [key, value] : slots)
    text += std::format(" {:x} {:x}", key, value);
  return text;
}

} // namespace

Found read_found(const Unit& unit, const std::string& output) {
  Found found;
  std::istringstream lines(output);
  for (std::string text; std::getline(lines, text);) {
    const json line = json::parse(text, nullptr, false);
    if (!line.is_object() || !line.contains("purpose")) // a call that the user kept real may print
      continue;
    if (line["purpose"] == "dropped")
      found.dropped.push_back({line["why"], unit.sites.at(line["site"]), line["count"]});
    else
      found.trials.push_back(trial_of(unit, line));
  }
  std::ranges::stable_sort(found.dropped, std::greater(), &Dropped::count);
  return found;
}

std::string input_of(const Slots& slots) {
  sd_u64 seed = 0;
  for (const auto& [key, value] : slots)
    seed = sd_key(seed, value);
  return input_with_seed(seed, slots);
}

std::string overridden(const std::string& input, const Slots& slots) {
  std::istringstream words(input);
  sd_u64 seed = 0, count = 0;
  words >> std::hex >> seed >> count;
  Slots all = slots;
  for (sd_u64 key = 0, value = 0; words >> key >> value;)
    all.try_emplace(key, value);
  return input_with_seed(seed, all);
}

} // namespace shakedown::harvest
