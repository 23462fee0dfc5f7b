#include "harvest/literals.hpp"

#include "support/strings.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <format>
#include <span>

namespace shakedown::harvest {
namespace {

constexpr std::size_t min_list = 3, min_loop = 8, numbers_in_line = 10, characters_in_line = 32;

std::string real_literal(double value) {
  if (std::isnan(value))
    return "__builtin_nan(\"\")";
  if (std::isinf(value))
    return value < 0 ? "-__builtin_inf()" : "__builtin_inf()";
  const std::string text = std::format("{}", value);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

struct Indexed {
  long index;
  const Element* element;
};
using Run = std::span<const Indexed>;

class Writer {
public:
  explicit Writer(Use use) : use_(use) {}

  std::vector<std::string> lines;

  void single(const Element& element) {
    const std::string value = number_literal(*element.shape, element.bits);
    if (use_ == Use::check)
      lines.push_back(std::format("SD_CHECK_EQUAL({}, {});", element.place, value));
    else if (use_ == Use::set || element.bits != 0)
      lines.push_back(std::format("{} = {};", element.place, value));
  }

  /// Elements with consecutive indexes. Long stretches of one value become loops, and the rest lists.
  void run(const std::string& pattern, Run all) {
    std::size_t listed = 0;
    for (std::size_t at = 0, end = 0; at < all.size(); at = end) {
      while (end < all.size() && all[end].element->bits == all[at].element->bits)
        ++end;
      if (end - at < min_loop)
        continue;
      list(pattern, all.subspan(listed, at - listed));
      listed = end;
      const std::size_t before = lines.size();
      single({pattern, all[at].element->shape, all[at].element->bits});
      if (lines.size() > before)
        lines.back().insert(0, std::format("SD_FOR({}, {}) ", all[at].index, all[end - 1].index));
    }
    list(pattern, all.subspan(listed));
  }

private:
  void list(const std::string& pattern, Run all) {
    const auto is_printable = [](const Indexed& one) { return one.element->bits >= ' ' && one.element->bits <= '~'; };
    const auto is_zero = [](const Indexed& one) { return one.element->bits == 0; };
    if (all.size() < min_list || (use_ == Use::set_unless_zero && std::ranges::all_of(all, is_zero))) {
      for (const Indexed& one : all)
        single(*one.element);
      return;
    }
    const bool is_text =
        all[0].element->shape->size == 1 && 3 * std::ranges::count_if(all, is_printable) >= 2 * std::ssize(all);
    const Run part = all.first(std::min(all.size(), is_text ? characters_in_line : numbers_in_line));
    std::string text;
    std::vector<std::string> numbers;
    for (const Indexed& one : part) {
      text += static_cast<char>(one.element->bits);
      numbers.push_back(number_literal(*one.element->shape, one.element->bits));
    }
    const char* macro =
        use_ == Use::check ? (is_text ? "CHECK_CHARS" : "CHECK_EACH") : (is_text ? "SET_TEXT" : "SET_EACH");
    lines.push_back(std::format("SD_{}({}, {}, {});", macro, pattern, part[0].index,
                                is_text ? string_literal(text) : join(numbers, ", ")));
    list(pattern, all.subspan(part.size()));
  }

  Use use_;
};

} // namespace

std::string number_literal(const TypeDescriptor& shape, sd_u64 bits) {
  if (shape.kind == sd_real)
    return real_literal(std::bit_cast<double>(bits));
  const auto value = static_cast<sd_i64>(bits);
  for (const auto& [name, number] : shape.enumerators)
    if (number == value)
      return name;
  if (shape.spelling.text == "char @" && value >= ' ' && value <= '~' && value != '\'' && value != '\\')
    return {'\'', static_cast<char>(value), '\''};
  if (!shape.is_signed)
    return bits < 4096 ? std::to_string(bits) : std::format("{:#x}{}", bits, bits >> 32 != 0 ? "ULL" : "");
  if (value == INT64_MIN)
    return "(-9223372036854775807LL - 1)";
  return std::format("{}{}", value, value > INT32_MAX || value <= INT32_MIN ? "LL" : "");
}

std::vector<std::string> statements_for(const std::vector<Element>& elements, Use use) {
  // By the place with `sd_i` for its last index, in the order of first mention.
  std::vector<std::pair<std::string, std::vector<Indexed>>> groups;
  std::map<std::string, std::size_t> numbers;
  for (const Element& element : elements) {
    std::string pattern = element.place;
    long index = 0;
    if (const std::size_t open = pattern.rfind('['); open != std::string::npos) {
      index = std::stol(pattern.substr(open + 1));
      pattern.replace(open + 1, pattern.find(']', open) - open - 1, "sd_i");
    }
    if (numbers.try_emplace(pattern, groups.size()).second)
      groups.push_back({pattern, {}});
    groups[numbers[pattern]].second.push_back({index, &element});
  }
  Writer writer(use);
  for (auto& [pattern, members] : groups) {
    std::ranges::stable_sort(members, {}, &Indexed::index);
    for (std::size_t at = 0, end = 1; at < members.size(); at = end++) {
      while (end < members.size() && members[end].index == members[end - 1].index + 1)
        ++end;
      writer.run(pattern, Run(members).subspan(at, end - at));
    }
  }
  return writer.lines;
}

} // namespace shakedown::harvest
