#include "oracles/verdict.hpp"

#include "program/printer.hpp"
#include "support/files.hpp"

#include <algorithm>
#include <array>
#include <format>

namespace shakedown {
namespace {

constexpr std::array<std::string_view, 12> names{"pass",           "wrong-code",    "run-crash",     "run-hang",
                                                 "compiler-crash", "compiler-hang", "rejects-valid", "accepts-invalid",
                                                 "link-failure",   "regression",    "not-run",       "mismatch"};

} // namespace

std::string_view verdict_name(Verdict verdict) { return names.at(static_cast<std::size_t>(verdict)); }

Verdict parse_verdict(std::string_view name) {
  const auto* const found = std::ranges::find(names, name);
  if (found == names.end())
    throw Error(std::format("unknown verdict '{}'", name));
  return static_cast<Verdict>(found - names.begin());
}

std::string Outcome::summary() const {
  if (!detail.empty())
    return std::format("{}: {}", verdict_name(verdict), detail);
  constexpr std::size_t shown = 120;
  const std::string printed = seen.output.empty() ? "nothing" : c_string(seen.output.substr(0, shown));
  return std::format("printed {}{} and {}", printed, seen.output.size() > shown ? "..." : "",
                     seen.exit_status == abort_status ? "aborted" : std::format("exited with {}", seen.exit_status));
}

std::string Outcome::describe() const {
  if (verdict == Verdict::run_crash)
    return "crashed with " + detail;
  if (verdict == Verdict::run_hang)
    return "timed out";
  if (verdict == Verdict::rejects_valid || verdict == Verdict::link_failure)
    return std::format("did not {}: {}", verdict == Verdict::link_failure ? "link" : "compile", detail);
  return verdict == Verdict::wrong_code && !detail.empty() ? detail : summary();
}

} // namespace shakedown
