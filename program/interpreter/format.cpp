// `printf`'s formats. Each conversion is checked against its argument, then handed to the host's own `snprintf`.

#include "program/interpreter/evaluator.hpp"

#include <cstdio>

namespace shakedown {
namespace {

template <class T>
std::string host_format(const std::string& conversion, T value) {
  std::string text(static_cast<std::size_t>(std::max(std::snprintf(nullptr, 0, conversion.c_str(), value), 0)), '\0');
  static_cast<void>(std::snprintf(text.data(), text.size() + 1, conversion.c_str(), value));
  return text;
}

std::optional<Type> type_of_length(std::string_view length, const Types& types) {
  if (length == "z" || length == "t")
    return types.size_type();
  if (length == "ll" || length == "j")
    return basic::llong;
  if (length.empty() || length == "l")
    return length.empty() ? basic::int_ : basic::long_;
  if (length == "h" || length == "hh")
    return length == "h" ? basic::short_ : basic::schar;
  return std::nullopt;
}

[[noreturn]] void mismatch() { undefined("an argument does not match printf's format (C17 7.21.6.1p9)"); }

} // namespace

std::string Evaluator::format(ArgumentSpan arguments) {
  const std::string pattern = read_bytes(arguments[0].value, ~u128{0}, 0);
  std::string text;
  std::size_t used = 1;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    if (pattern[at] != '%' || pattern[at + 1] == '%') {
      text += pattern[at];
      at += pattern[at] == '%' ? 1 : 0;
      continue;
    }
    const std::size_t length_at = std::min(pattern.find_first_not_of("-+ #0123456789.", at + 1), pattern.size());
    const std::size_t letter_at = std::min(pattern.find_first_not_of("hlzjt", length_at), pattern.size());
    const std::string head = pattern.substr(at, length_at - at),
                      length = pattern.substr(length_at, letter_at - length_at);
    const char letter = pattern[letter_at];
    const auto is = [&](std::string_view letters) { return letters.find(letter) != std::string_view::npos; };
    const std::optional<Type> integer = type_of_length(length, types_);
    if (!is("diuxXocsfFeEgGaA") || !integer || head.size() > 7 || (is("cs") && !length.empty()) ||
        (is("fFeEgGaA") && !length.empty() && length != "l"))
      unmodelled("printf's conversion " + head + length + letter);
    if (used == arguments.size())
      mismatch();
    const Argument& argument = arguments[used++];
    const TypeInfo& type = types_[argument.type];
    result_.needs_libc |= head.size() > 1 || !is("diuxXcsa") || (length != "ll" && length != "l" && !length.empty());
    at = letter_at;

    if (letter == 's') {
      if (type.kind != Kind::pointer)
        mismatch();
      const std::size_t dot = head.find('.');
      const u128 limit = dot == std::string::npos ? ~u128{0} : std::strtoull(head.c_str() + dot + 1, nullptr, 10);
      text += host_format(head + letter, read_bytes(argument.value, limit, 0).c_str());
    } else if (is("fFeEgGaA")) {
      if (argument.type != basic::double_)
        mismatch();
      text += host_format(head + letter, Arithmetic::to_double(argument.value, type));
    } else {
      if (!type.is_integer() || type.size != types_[types_.promoted(*integer)].size)
        mismatch();
      const auto value = static_cast<long long>(TypeInfo::wrap_to(argument.value, types_[*integer].bits, is("di")));
      text += letter == 'c' ? host_format(head + letter, static_cast<int>(value))
                            : host_format(head + "ll" + letter, value);
    }
  }
  return text;
}

} // namespace shakedown
