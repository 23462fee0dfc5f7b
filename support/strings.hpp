#pragma once

#include <cstdint>
#include <ctime>
#include <format>
#include <ranges>
#include <string>
#include <string_view>

namespace shakedown {

/// The formatted `items`, with `separator` between each two.
template <std::ranges::input_range Range>
std::string join(Range&& items, std::string_view separator) {
  std::string text;
  for (std::string_view prefix; const auto& item : items) {
    text += prefix;
    if constexpr (std::convertible_to<decltype(item), std::string_view>)
      text += item;
    else
      text += std::format("{}", item);
    prefix = separator;
  }
  return text;
}

/// "1,234,567".
std::string group_digits(std::uint64_t number);
/// `time` in UTC. `pattern` has the conversions of `strftime`.
std::string format_utc(const char* pattern, std::time_t time = std::time(nullptr));

} // namespace shakedown
