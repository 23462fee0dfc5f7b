#include "reducers/text/syntax.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace shakedown {
namespace {

constexpr int max_depth = 200;

bool one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::count(words, word) > 0;
}
bool starts_record(std::string_view word) { return one_of(word, {"struct", "class", "union", "enum"}); }

} // namespace

Syntax::Syntax(std::string_view source) : text(source) {
  for (const Token& token : tokenize(source))
    (token.kind == Token::Kind::comment ? comments : tokens).push_back(token);
  match_brackets();
  find_items({0, tokens.size()}, 0, false);
}

bool Syntax::is_name(std::size_t token) const {
  static const std::set<std::string_view> keywords{
      "_Bool",         "alignas",  "alignof",       "asm",      "auto",       "bool",
      "break",         "case",     "catch",         "char",     "class",      "const",
      "constexpr",     "continue", "decltype",      "default",  "delete",     "do",
      "double",        "else",     "enum",          "explicit", "extern",     "false",
      "float",         "for",      "friend",        "goto",     "if",         "inline",
      "int",           "long",     "namespace",     "new",      "noexcept",   "nullptr",
      "operator",      "private",  "protected",     "public",   "register",   "restrict",
      "return",        "short",    "signed",        "sizeof",   "static",     "static_assert",
      "static_cast",   "struct",   "switch",        "template", "this",       "throw",
      "true",          "try",      "typedef",       "typename", "typeof",     "union",
      "unsigned",      "using",    "virtual",       "void",     "volatile",   "while",
      "__attribute__", "__asm__",  "__extension__", "__inline", "__restrict", "__typeof__",
      "__int128"};
  return is_word(token) && !keywords.contains((*this)[token]);
}

void Syntax::match_brackets() {
  closer.resize(tokens.size());
  std::iota(closer.begin(), closer.end(), 0);
  std::vector<std::size_t> open;
  const auto top = [&] { return open.empty() ? "" : (*this)[open.back()]; };
  for (std::size_t at = 0; at < tokens.size(); ++at) {
    const std::string_view token = (*this)[at];
    if (tokens[at].kind != Token::Kind::punctuation)
      continue;
    if (one_of(token, {";", "{", "}", ")", "]"}))
      while (top() == "<")
        open.pop_back();
    if (one_of(token, {"(", "[", "{"}) ||
        (token == "<" && at > 0 && is_word(at - 1) && (*this)[at - 1] != "operator")) {
      open.push_back(at);
      continue;
    }
    const std::string_view opener = token == ")"                    ? "("
                                    : token == "]"                  ? "["
                                    : token == "}"                  ? "{"
                                    : token == ">" || token == ">>" ? "<"
                                                                    : "none";
    for (std::size_t closed = 0; closed < token.size() && top() == opener; ++closed, open.pop_back())
      closer[open.back()] = at;
  }
}

void Syntax::find_items(Range range, int depth, bool in_function) {
  for (std::size_t first = range.first; first < range.last;) {
    const std::size_t slot = items.size();
    items.push_back({{first, first}, depth, in_function});
    bool has_parentheses = false, is_scope = false, opens_namespace = false, needs_semicolon = false;
    std::size_t at = first;
    for (bool ended = false; !ended && at < range.last; at = closer[at] + 1) {
      const std::string_view token = (*this)[at];
      const bool whole = tokens[at].kind == Token::Kind::directive || tokens[at].kind == Token::Kind::kept;
      if (whole && at > first)
        break;
      const bool attribute = at > 0 && one_of((*this)[at - 1], {"__attribute__", "alignas", "decltype"});
      has_parentheses |= token == "(" && !attribute;
      opens_namespace |= token == "namespace" || (token == "extern" && (*this)[at + 2] == "{");
      is_scope |= starts_record(token) || opens_namespace;
      needs_semicolon |= token == "=" && (at == 0 || (*this)[at - 1] != "operator");
      ended = whole || token == ";" || (token == ":" && at == first + 1 && (in_function || !is_name(first)));
      if (token != "{" || closer[at] == at)
        continue;
      const bool scope = is_scope && !has_parentheses;
      if (depth < max_depth && (!needs_semicolon || has_parentheses))
        find_items({at + 1, closer[at]}, depth + 1, !scope);
      items[slot].is_namespace = scope && opens_namespace;
      needs_semicolon |= scope && !opens_namespace;
      ended =
          !needs_semicolon && !one_of((*this)[closer[at] + 1], {"else", "catch", ",", "{"}) && (*this)[first] != "do";
    }
    first = items[slot].last = std::min(at, range.last);
  }
}

std::string_view Syntax::declared_name(const Range& item) const {
  std::string_view name;
  for (std::size_t at = item.first; at < item.last; at = closer[at] + 1) {
    const std::string_view token = (*this)[at];
    if (token == "namespace" || tokens[at].kind == Token::Kind::directive)
      return "";
    if (token == "operator")
      return token;
    const bool attribute = at > 0 && is_word(at - 1) && !is_name(at - 1) && token == "(" && (*this)[at + 1] != "*";
    if (token == "(" && (*this)[at + 1] == "*" && is_name(at + 2))
      return (*this)[at + 2];
    if (token == "{" && one_of((*this)[item.first], {"typedef", "__extension__"}))
      continue;
    if (!attribute && one_of(token, {"(", "{", "=", ";", ":", "[", ","}) && (token != "[" || !name.empty()))
      return name;
    if (is_name(at))
      name = token;
  }
  return "";
}

std::vector<Syntax::Range> Syntax::elements(Range range) const {
  std::vector<Range> parts{{range.first, range.last}};
  for (std::size_t at = range.first; at < range.last; at = closer[at] + 1)
    if ((*this)[at] == ",") {
      parts.back().last = at;
      parts.push_back({at + 1, range.last});
    }
  return parts;
}

} // namespace shakedown
