#include "reducers/tokens.hpp"

#include <algorithm>
#include <array>
#include <string>

namespace shakedown {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }
bool is_space(char c) { return c == ' ' || (c >= '\t' && c <= '\r'); }
bool is_word(char c) {
  return is_digit(c) || ((c | 32) >= 'a' && (c | 32) <= 'z') || c == '_' || c == '$' || (c & 0x80) != 0;
}

/// The length up to and including `closer`, or of all the text if it has none.
std::size_t through(std::string_view text, std::string_view closer, std::size_t from) {
  const std::size_t at = text.find(closer, from);
  return at == std::string_view::npos ? text.size() : at + closer.size();
}

/// The length up to `closer` or the end of the line, whichever comes first, where a backslash hides either.
std::size_t within_line(std::string_view text, char closer) {
  std::size_t at = 1;
  for (; at < text.size() && text[at] != closer && text[at] != '\n'; ++at)
    if (text[at] == '\\')
      at += text.substr(at + 1).starts_with("\r\n") ? 2 : 1;
  return std::min(at + (closer != '\n' && at < text.size() && text[at] == closer ? 1 : 0), text.size());
}

std::pair<Token::Kind, std::size_t> next_token(std::string_view rest, bool directive_allowed) {
  if (rest.starts_with("/*") || rest.starts_with("//")) {
    const auto comment_length = [](std::string_view text) {
      return text.starts_with("/*") ? through(text, "*/", 2) : within_line(text, '\n');
    };
    const std::size_t length = comment_length(rest);
    if (rest.substr(0, length).find(keep_begin) == std::string_view::npos)
      return {Token::Kind::comment, length};
    const std::size_t closing = through(rest, keep_end, length);
    return {Token::Kind::kept, std::min(through(rest, "*/", closing), through(rest, "\n", closing))};
  }
  if (rest[0] == '#' && directive_allowed)
    return {Token::Kind::directive, within_line(rest, '\n')};
  if (rest[0] == '"' || rest[0] == '\'')
    return {Token::Kind::text, within_line(rest, rest[0])};
  if (const std::size_t open = rest.substr(0, 20).find('('); rest.starts_with("R\"") && open != std::string_view::npos)
    return {Token::Kind::text, through(rest, ")" + std::string(rest.substr(2, open - 2)) + '"', open)};
  const bool number = is_digit(rest[0]) || (rest[0] == '.' && rest.size() > 1 && is_digit(rest[1]));
  if (number || is_word(rest[0])) {
    std::size_t at = 1;
    const auto signs_exponent = [&] {
      return (rest[at] == '+' || rest[at] == '-') && ((rest[at - 1] | 32) == 'e' || (rest[at - 1] | 32) == 'p');
    };
    while (at < rest.size() &&
           (is_word(rest[at]) || (number && (rest[at] == '.' || rest[at] == '\'' || signs_exponent()))))
      ++at;
    return {number ? Token::Kind::number : Token::Kind::word, at};
  }
  static constexpr std::array<std::string_view, 23> longer{"<<=", ">>=", "...", "->", "++", "--", "<<", ">>",
                                                           "<=",  ">=",  "==",  "!=", "&&", "||", "+=", "-=",
                                                           "*=",  "/=",  "%=",  "&=", "|=", "^=", "::"};
  const auto* const found =
      std::ranges::find_if(longer, [&](std::string_view op) { return op[0] == rest[0] && rest.starts_with(op); });
  return {Token::Kind::punctuation, found == longer.end() ? 1 : found->size()};
}

template <class Visit>
void scan(std::string_view text, bool directives, const Visit& visit) {
  bool line_start = true;
  for (std::size_t at = text.starts_with("\xef\xbb\xbf") ? 3 : 0; at < text.size();) {
    if (is_space(text[at])) {
      line_start |= text[at++] == '\n';
      continue;
    }
    const auto [kind, length] = next_token(text.substr(at), directives && line_start);
    visit(Token{kind, static_cast<std::uint32_t>(at), static_cast<std::uint32_t>(at + length)});
    at += length;
    line_start = text[at - 1] == '\n';
  }
}

} // namespace

std::vector<Token> tokenize(std::string_view text) {
  std::vector<Token> tokens;
  scan(text, true, [&](const Token& token) { tokens.push_back(token); });
  return tokens;
}

std::size_t count_tokens(std::string_view text) {
  std::size_t count = 0;
  scan(text, false, [&](const Token& token) { count += token.kind == Token::Kind::comment ? 0 : 1; });
  return count;
}

} // namespace shakedown
