#include "cli/output.hpp"

#include "cli/commands.hpp"
#include "findings/json_forms.hpp"
#include "support/strings.hpp"

#include <nlohmann/json.hpp>

#include <format>
#include <print>

namespace shakedown {

std::string counted(std::uint64_t count, const std::string& noun) {
  return std::format("{} {}{}", group_digits(count), noun, count == 1 ? "" : "s");
}

nlohmann::json summary_json(const Summary& summary, const fs::path& directory) {
  nlohmann::json object{{"cases", summary.cases},
                        {"checks", summary.checks},
                        {"not_run", summary.not_run},
                        {"findings", nlohmann::json::array()},
                        {"configs", nlohmann::json::array()}};
  for (const Finding& finding : summary.findings)
    object["findings"].push_back({{"id", finding.id},
                                  {"kind", verdict_name(finding.get_verdict())},
                                  {"config", finding.config},
                                  {"signature", finding.signature},
                                  {"repro", fs::absolute(directory / finding.id).lexically_normal().string()},
                                  {"target", finding.target},
                                  {"flags", finding.flags},
                                  {"affected", finding.affected},
                                  {"standard_flags", finding.has_standard_flags()},
                                  {"known", finding.known},
                                  {"hits", finding.hits},
                                  {"state", finding.fixed ? "fixed" : "open"}});
  for (const auto& [config, check_counts] : summary.tallies)
    object["configs"].push_back({{"config", config},
                                 {"checks", check_counts.checks},
                                 {"not_run", check_counts.not_run},
                                 {"cause", check_counts.cause}});
  return object;
}

void print_json(const nlohmann::json& object) { std::print("{}\n", json_text(object, 2)); }

void print_summary(const Summary& summary, const fs::path& directory) {
  const auto fixed = static_cast<std::uint64_t>(std::ranges::count(summary.findings, true, &Finding::fixed));
  std::print("{}, {}, {}{}\n", counted(summary.cases, "case"), counted(summary.checks, "check"),
             counted(summary.findings.size() - fixed, "finding"),
             fixed > 0 ? std::format(" open and {} fixed", fixed) : "");
  for (const Finding& finding : summary.findings)
    std::print("\n{}  {}{}, {}, under {}\n  {}\n  {}\n", finding.id,
               finding.fixed   ? "FIXED "
               : finding.known ? "KNOWN "
                               : "",
               verdict_name(finding.get_verdict()), counted(finding.hits, "hit"),
               finding.has_standard_flags() ? finding.config
                                            : join_words(finding.compiler + finding.flags) + " (needs unusual flags)",
               finding.signature, (directory / finding.id).string());
  for (const Finding& finding : summary.known_but_fixed)
    std::print("\nknown, and now fixed: {}  {}\n", finding.id, finding.signature);
  if (summary.systematic_share)
    std::print("\n{:.1f}% of the systematic cases are done\n", 100 * *summary.systematic_share);
  if (summary.waiting > 0)
    std::print("\n{} not reduced yet; the next run of this campaign goes on with that\n",
               counted(summary.waiting, "hit"));
  for (const auto& [config, check_counts] : summary.tallies)
    if (check_counts.not_run > 0)
      std::print("\nnot run: {} under {}: {}\n", counted(check_counts.not_run, "case"), config, check_counts.cause);
}

int status_of(const Summary& summary) {
  const auto is_new = [](const Finding& finding) { return !finding.fixed && !finding.known; };
  return summary.waiting > 0 || std::ranges::any_of(summary.findings, is_new) ? found_faults : nothing_wrong;
}

} // namespace shakedown
