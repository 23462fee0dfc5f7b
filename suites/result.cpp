#include "suites/result.hpp"

#include <algorithm>
#include <array>

namespace shakedown {
namespace {

constexpr std::array<std::string_view, status_count> names{"passed",          "failed",  "flaky",  "known-failure",
                                                           "unexpected-pass", "skipped", "not-run"};

} // namespace

std::string_view status_name(Status status) { return names.at(static_cast<std::size_t>(status)); }

Status parse_status(std::string_view name) {
  const std::string known = one_of("status", std::string(name), {names.begin(), names.end()});
  return static_cast<Status>(std::ranges::find(names, known) - names.begin());
}

} // namespace shakedown
