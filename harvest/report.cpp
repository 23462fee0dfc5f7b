#include "harvest/report.hpp"

#include "support/strings.hpp"

#include <boost/algorithm/string/replace.hpp>

#include <algorithm>
#include <format>

namespace shakedown::harvest {
namespace {

std::string code_block(const char* language, const std::vector<std::string>& lines) {
  return std::format("\n````{}\n{}\n````\n", language, join(lines, "\n"));
}

/// The first line, in a form that cannot end a table's cell.
std::string cell(const std::string& text) {
  return boost::replace_all_copy(text.substr(0, text.find('\n')), "|", "\\|");
}

std::string details(const std::string& name, const Harvested& function) {
  std::string text;
  for (const Change& change : function.changes)
    text +=
        std::format("\nCase {} has changed{}:\n{}", change.now.id, change.is_refuted ? ", and that was refuted" : "",
                    code_block("diff", difference(function, change)));
  for (const Fault& fault : function.faults)
    text += std::format("\nFault at {}: {}.\n{}", fault.where, fault.what, code_block("c", fault.setup));
  if (!function.uncovered.empty() && !function.cases.empty())
    text += "\nBranches not covered:\n" + code_block("", function.uncovered);
  if (!function.dropped.empty() && (!function.uncovered.empty() || function.cases.empty()))
    text += "\nInputs were dropped because:\n" + code_block("", function.dropped);
  return text.empty() ? "" : std::format("\n### {}\n{}", name, text);
}

std::string section(const Record& record) {
  std::string text = std::format("\n## {}\n\n", record.source), more;
  if (!record.error.empty())
    text += std::format("It could not be harvested: {}\n\n", record.error);
  if (!record.ignored_flags.empty())
    text += std::format("These flags cannot be applied on the host: `{}`\n\n", join(record.ignored_flags, "`, `"));
  if (!record.functions.empty())
    text += "| Function | Cases | Branches covered | Extra parameters | Why it has no tests |\n|---|---|---|---|---|\n";
  for (const auto& [name, function] : record.functions) {
    text += std::format("| `{}` | {} | {} of {} | {} | {} |\n", name, function.cases.size(), function.covered,
                        function.branches,
                        function.parameters.empty() ? "" : std::format("`{}`", join(function.parameters, "`, `")),
                        function.cases.empty() ? cell(function.obstacle) : "");
    more += details(name, function);
  }
  return text + more;
}

} // namespace

Totals totals(const Records& records) {
  Totals sum;
  std::vector<double> seconds;
  for (const auto& [directory, record] : records)
    for (const auto& [name, function] : record.functions) {
      const auto refuted = static_cast<std::size_t>(std::ranges::count_if(function.changes, &Change::is_refuted));
      ++sum.functions;
      sum.cases += function.cases.size();
      sum.faults += function.faults.size();
      sum.refuted += refuted;
      sum.undecided += function.changes.size() - refuted;
      seconds.push_back(function.cpu_seconds);
      if (!function.cases.empty()) {
        ++sum.tested;
        sum.branches += function.branches;
        sum.covered += function.covered;
      }
    }
  std::ranges::sort(seconds);
  sum.median_seconds = seconds.empty() ? 0 : seconds[seconds.size() / 2];
  return sum;
}

std::string coverage(std::size_t covered, std::size_t branches) {
  return std::format("{} of {} branches ({}%)", covered, branches, branches == 0 ? 100 : 100 * covered / branches);
}

std::vector<std::string> difference(const Harvested& function, const Change& change) {
  const auto stored = std::ranges::find(function.cases, change.now.id, &Case::id);
  if (!change.why_gone.empty() || stored == function.cases.end())
    return {"- the whole case: " + change.why_gone};
  std::vector<std::string> lines;
  const auto add = [&](const char* sign, const std::vector<std::string>& these, const std::vector<std::string>& those) {
    for (const std::string& line : these)
      if (std::ranges::count(these, line) != std::ranges::count(those, line))
        lines.push_back(sign + line);
  };
  add("- ", stored->checks, change.now.checks);
  add("+ ", change.now.checks, stored->checks);
  return lines.empty() ? std::vector<std::string>{"  the same calls are made in another order"} : lines;
}

std::string report(const Records& records) {
  const Totals sum = totals(records);
  std::string text = std::format(
      "# Harvest report\n\nFunctions with tests: {} of {}. Cases: {}, which cover {} in them.\n\n"
      "A fault is undefined behaviour on the input shown. The function's callers may never pass that input.\n",
      sum.tested, sum.functions, sum.cases, coverage(sum.covered, sum.branches));
  for (const auto& [name, record] : records)
    text += section(record);
  return text;
}

} // namespace shakedown::harvest
