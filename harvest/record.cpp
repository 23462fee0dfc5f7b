#include "harvest/record.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>

namespace shakedown::harvest {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Case, id, input, setup, checks, needs_hardware, watches, is_alone, uses_layout)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Change, now, why_gone, is_refuted)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Fault, where, what, setup)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Harvested, where, pointer, parameters, assumptions, cases, changes, faults, obstacle,
                                   branches, covered, uncovered, dropped, cpu_seconds)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, source, flags, error, functions)

namespace {

constexpr int format = 1;

/// Bytes that are not UTF-8 are replaced.
std::string dumped(const nlohmann::json& json) {
  return json.dump(1, ' ', false, nlohmann::json::error_handler_t::replace);
}

} // namespace

Record read_record(const fs::path& file) {
  try {
    const nlohmann::json object = nlohmann::json::parse(read_file(file));
    if (object.at("format") != format)
      throw Error(std::format("{} has format {}, and this shakedown reads format {}", file.string(),
                              object["format"].dump(), format));
    auto record = object.get<Record>();
    record.ignored_flags = object.value("ignored_flags", std::vector<std::string>{});
    return record;
  } catch (const nlohmann::json::exception& error) {
    throw Error(std::format("{} is damaged: {}", file.string(), error.what()));
  }
}

void write_record(const fs::path& file, const Record& record) {
  nlohmann::json object = record;
  object["format"] = format;
  object["ignored_flags"] = record.ignored_flags;
  replace_file(file, dumped(object) + "\n");
}

std::string json_string(const std::string& text) { return dumped(text); }

void compare(Harvested& function, Case& stored, Change now) {
  now.now.id = stored.id;
  const auto is_earlier = [&](const Change& change) { return change.now.id == stored.id; };
  const auto earlier = std::ranges::find_if(function.changes, is_earlier);
  now.is_refuted = earlier != function.changes.end() && earlier->is_refuted && earlier->now.checks == now.now.checks;
  std::erase_if(function.changes, is_earlier);
  if (now.why_gone.empty() && now.now.checks == stored.checks)
    stored = std::move(now.now); // it may read other inputs now
  else
    function.changes.push_back(std::move(now));
}

std::size_t decide(Records& records, const std::string& which, bool accepts) {
  // A name such as `f` or `add` could also start the id of another function's case.
  const bool is_id = !which.empty() && std::ranges::none_of(records, [&](const auto& entry) {
    return entry.second.functions.contains(which);
  });
  std::size_t count = 0;
  for (auto& [directory, record] : records)
    for (auto& [name, function] : record.functions)
      std::erase_if(function.changes, [&, &name = name, &cases = function.cases](Change& change) {
        // A change that was refuted is accepted only by its own id.
        if (!(is_id && change.now.id.starts_with(which)) && (change.is_refuted || (which != "all" && which != name)))
          return false;
        ++count;
        change.is_refuted = !accepts;
        const auto stored = std::ranges::find(cases, change.now.id, &Case::id);
        if (accepts && stored != cases.end() && change.why_gone.empty())
          *stored = change.now;
        else if (accepts && stored != cases.end())
          cases.erase(stored);
        return accepts;
      });
  return count;
}

} // namespace shakedown::harvest
