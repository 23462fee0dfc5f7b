#pragma once

#include "engine/campaign.hpp"

#include <nlohmann/json_fwd.hpp>

namespace shakedown {

/// The object that every `--json` starts from. Each finding's repro is in `directory`, under its id.
nlohmann::json summary_json(const Summary& summary, const fs::path& directory);
void print_json(const nlohmann::json& object);
/// The counts, each finding, and what could not be run.
void print_summary(const Summary& summary, const fs::path& directory);
/// `found_faults` if a finding is open and not known, or a hit waits, else `nothing_wrong`.
int status_of(const Summary& summary);

inline double ratio(double part, double whole) { return whole > 0 ? part / whole : 0; }
/// "1 case", "12,000 cases".
std::string counted(std::uint64_t count, const std::string& noun);

} // namespace shakedown
