#include "support/strings.hpp"

#include <array>

namespace shakedown {

std::string group_digits(std::uint64_t number) {
  return number < 1000 ? std::to_string(number) : std::format("{},{:03}", group_digits(number / 1000), number % 1000);
}

std::string format_utc(const char* pattern, std::time_t time) {
  std::tm fields{};
  std::array<char, 128> text{};
  gmtime_r(&time, &fields);
  return {text.data(), std::strftime(text.data(), text.size(), pattern, &fields)};
}

} // namespace shakedown
