// Passes on text: on the rough syntax tree first, then on brackets, lines and tokens.

#include "reducers/passes.hpp"

#include "reducers/text/cuts.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace shakedown {
namespace {

using Range = Syntax::Range;

void comments(const Syntax& syntax, Cuts& cuts) {
  for (const Token& comment : syntax.comments)
    cuts.add({cuts.bytes(comment.begin, comment.end)});
  for (std::size_t at = 0; at < syntax.tokens.size(); ++at)
    if (syntax.tokens[at].kind == Token::Kind::directive && syntax[at].starts_with("# "))
      cuts.cut({at, at + 1}); // a line marker
  std::vector<Splice> blank_lines;
  for (std::size_t at = 0; at <= syntax.tokens.size() && syntax.comments.empty(); ++at) {
    const std::size_t begin = at > 0 ? syntax.tokens[at - 1].end : 0;
    const std::string_view gap =
        syntax.text.substr(begin, at < syntax.tokens.size() ? syntax.tokens[at].begin - begin : SIZE_MAX);
    if (const std::size_t first = at > 0 ? gap.find('\n') + 1 : 0, last = gap.rfind('\n') + 1; first < last)
      blank_lines.push_back(cuts.bytes(begin + first, begin + last));
  }
  if (!blank_lines.empty())
    cuts.add(std::move(blank_lines));
}

/// The declarations outside any class or function, last first, less those that a needed one mentions by name. A name is
/// declared before its uses, so one scan finds all that the fault needs of a preprocessed file.
void unreachable_items(const Syntax& syntax, Cuts& cuts) {
  std::vector<Range> outer;
  for (const Syntax::Item& item : syntax.items)
    if (!item.is_namespace && (outer.empty() || item.first >= outer.back().last))
      outer.push_back(item);
  std::set<std::string_view> mentioned;
  std::ranges::reverse(outer);
  for (const Range& item : outer) {
    const std::string_view name = syntax.declared_name(item);
    const std::size_t before = cuts.sites.size();
    if (name == "operator" || !mentioned.contains(name))
      cuts.cut(item);
    if (cuts.sites.size() == before || cuts.needed.contains(cuts.keys.back()))
      for (std::size_t at = item.first; at < item.last; ++at)
        mentioned.insert(syntax[at]);
  }
}

/// Declarations whose name nothing else mentions. In a preprocessed file that is nearly all, layer by layer.
void unused_items(const Syntax& syntax, Cuts& cuts) {
  std::unordered_map<std::string_view, int> mentions;
  for (std::size_t at = 0; at < syntax.tokens.size(); ++at)
    ++mentions[syntax[at]];
  std::vector<std::pair<Range, std::string_view>> named;
  std::unordered_map<std::string_view, std::size_t> counted_to;
  for (const Syntax::Item& item : syntax.items) {
    const std::string_view name = syntax.declared_name(item);
    const bool defines = syntax[item.last - 1] == "}" && syntax[item.first] != "template" && item.depth == 0;
    if (name.empty() || name == "main" || (item.in_function && syntax[item.first] == name) ||
        (defines && item.last == syntax.tokens.size()))
      continue;
    named.emplace_back(item, name);
    for (std::size_t at = std::max(item.first, counted_to[name]); at < item.last; ++at)
      mentions[name] -= syntax[at] == name ? 1 : 0;
    counted_to[name] = std::max(counted_to[name], item.last);
  }
  for (const auto& [item, name] : named)
    if (mentions[name] == 0 && name != "operator")
      cuts.cut(item);
}

void function_bodies(const Syntax& syntax, Cuts& cuts) {
  for (const Syntax::Item& item : syntax.items) {
    if (item.in_function || syntax[item.last - 1] != "}")
      continue;
    std::size_t start = item.last;
    bool has_parameters = false;
    for (std::size_t at = item.first; at < item.last && start == item.last; at = syntax.closer[at] + 1) {
      if (syntax[at] == "constexpr" || syntax[at] == "auto")
        break; // its callers need the body
      has_parameters |= syntax[at] == "(" && syntax[at - 1] != "__attribute__";
      if (has_parameters && (syntax[at] == "{" || syntax[at] == ":"))
        start = at;
    }
    cuts.cut({start, item.last}, ";");
  }
}

/// Outer items first and, within a level, later ones first: a use comes after what it needs.
void items(const Syntax& syntax, Cuts& cuts, bool in_functions) {
  std::vector<Syntax::Item> chosen;
  std::copy_if(syntax.items.rbegin(), syntax.items.rend(), std::back_inserter(chosen),
               [&](const Syntax::Item& item) { return item.in_function == in_functions; });
  if (in_functions)
    std::ranges::stable_sort(chosen, {}, &Syntax::Item::depth);
  for (const Syntax::Item& item : chosen)
    cuts.cut(item);
}

template <class Visit>
void for_each_group(const Syntax& syntax, const Visit& visit) {
  for (std::size_t open = 0; open < syntax.tokens.size(); ++open)
    if (syntax.closer[open] != open && syntax[syntax.closer[open]] != ">>")
      visit(open, syntax.closer[open]);
}

void group_values(const Syntax& syntax, Cuts& cuts) {
  for_each_group(syntax, [&](std::size_t open, std::size_t close) {
    const bool named = open > 0 && (syntax.is_name(open - 1) || syntax[open - 1] == "__attribute__");
    if (syntax[open] == "(" && close > open + 2)
      named || open == 0 || !syntax.is_word(open - 1)
          ? cuts.cut({open - (named ? 1 : 0), close + 1}, syntax[open - 1] == "__attribute__" ? "" : "0")
          : cuts.cut({open + 1, close}, "0");
    else if (syntax[open] == "{" && syntax[open - 1] == "=")
      cuts.cut({open - 1, close + 1});
  });
}

void list_elements(const Syntax& syntax, Cuts& cuts) {
  const auto propose = [&](Range whole) {
    const std::vector<Range> parts = syntax.elements(whole);
    for (std::size_t at = parts.size(); parts.size() > 1 && at-- > 0;)
      cuts.cut(at > 0 ? Range{parts[at].first - 1, parts[at].last} : Range{parts[0].first, parts[0].last + 1});
  };
  for_each_group(syntax, [&](std::size_t open, std::size_t close) { propose({open + 1, close}); });
  for (const Syntax::Item& item : syntax.items)
    propose({item.first, item.last - 1});
}

/// The same position in every list that follows one name: a parameter with its arguments.
void parameters(const Syntax& syntax, Cuts& cuts) {
  std::map<std::pair<std::string_view, std::size_t>, std::vector<Splice>> positions;
  for_each_group(syntax, [&](std::size_t open, std::size_t close) {
    if (open == 0 || !syntax.is_name(open - 1) || close == open + 1 || syntax[open] == "{")
      return;
    const std::vector<Range> parts = syntax.elements({open + 1, close});
    for (std::size_t at = 0; at < parts.size(); ++at) {
      const std::size_t brackets = parts.size() == 1 && syntax[open] != "(" ? 1 : 0;
      const Range range{parts[at].first - (at > 0 ? 1 : brackets),
                        parts[at].last + (at == 0 && parts.size() > 1 ? 1 : brackets)};
      if (range.first < range.last)
        positions[{syntax[open - 1], at}].push_back(cuts.tokens(range));
    }
  });
  for (auto& [position, splices] : positions)
    if (splices.size() > 1)
      cuts.add(std::move(splices));
}

void brackets(const Syntax& syntax, Cuts& cuts) {
  for (const Syntax::Item& item : syntax.items) {
    // `if (x)`, `namespace n` and the like, with their braces.
    std::size_t open = item.first;
    while (open < item.last && syntax[open] != "{")
      open = syntax.closer[open] + 1;
    if (open < item.last && open > item.first && syntax.closer[open] > open)
      cuts.add({cuts.tokens({item.first, open + 1}), cuts.tokens({syntax.closer[open], item.last})});
  }
  for_each_group(syntax, [&](std::size_t open, std::size_t close) {
    const std::size_t head = open > 0 && syntax.is_word(open - 1) ? open - 1 : open;
    cuts.cut({head, close + 1});
    if (head != open) {
      cuts.cut({open, close + 1});
      cuts.add({cuts.tokens({head, open + 1}), cuts.tokens({close, close + 1})});
    }
    cuts.cut({open + 1, close});
    cuts.add({cuts.tokens({open, open + 1}), cuts.tokens({close, close + 1})});
    if (const std::vector<Range> parts = syntax.elements({open + 1, close}); parts.size() > 1 && syntax[open] == "(")
      for (const Range& part : {parts.front(), parts.back()})
        cuts.add({cuts.tokens({head, part.first}), cuts.tokens({part.last, close + 1})});
  });
}

/// An operator with the operand on one side of it; also an initialiser, or a list of bases.
void operands(const Syntax& syntax, Cuts& cuts) {
  const auto is_operator = [&](std::size_t at) {
    return syntax.tokens[at].kind == Token::Kind::punctuation && syntax.closer[at] == at &&
           syntax[at].find_first_of(")]};,") == std::string::npos;
  };
  std::vector<std::size_t> opener(syntax.tokens.size());
  for (std::size_t at = syntax.tokens.size(); at-- > 0;)
    opener[at] = at, opener[syntax.closer[at]] = at;
  for (std::size_t at = 1; at + 1 < syntax.tokens.size(); ++at) {
    if (!is_operator(at))
      continue;
    std::size_t end = syntax.closer[at + 1] + 1;
    while (end < syntax.tokens.size() && syntax.closer[end] != end && syntax[end] != "{")
      end = syntax.closer[end] + 1;
    cuts.cut({at, end});
    const std::size_t start = opener[at - 1];
    cuts.cut({start - (start > 0 && start != at - 1 && syntax.is_name(start - 1) ? 1 : 0), at + 1});
    if (syntax[at] != "=" && syntax[at] != ":")
      continue;
    std::size_t far = at + 1;
    while (far < syntax.tokens.size() && syntax[far].find_first_of(syntax[at] == ":" ? ")};{" : ")};,") != 0)
      far = syntax.closer[far] + 1;
    if (far != end)
      cuts.cut({at, far});
  }
}

/// Writes a `typedef` or `using` out wherever it is named, or writes `int` there.
void aliases(const Syntax& syntax, Cuts& cuts) {
  for (const Syntax::Item& item : syntax.items) {
    const std::string_view name = syntax.declared_name(item);
    const bool is_using = syntax[item.first] == "using" && syntax[item.first + 2] == "=";
    const bool is_typedef = syntax[item.first] == "typedef" && syntax[item.last - 2] == name;
    if (name.empty() || item.last - item.first < 4 || !(is_using || is_typedef || syntax[item.last - 2] == "}"))
      continue;
    const Splice meaning = cuts.tokens(is_using ? Range{item.first + 3, std::max(item.last - 1, item.first + 4)}
                                                : Range{item.first + 1, item.last - 2});
    for (const bool written_out : {false, true}) {
      if (written_out && !is_using && !is_typedef)
        continue;
      std::vector<Splice> site{cuts.tokens(item)};
      for (std::size_t at = 0; at < syntax.tokens.size(); ++at)
        if (syntax[at] == name)
          site.push_back(cuts.tokens(
              {at, syntax[at + 1] == "<" ? syntax.closer[at + 1] + 1 : at + 1},
              std::string(written_out ? syntax.text.substr(meaning.begin, meaning.end - meaning.begin) : "int")));
      cuts.add(std::move(site));
    }
  }
}

void lines(const Syntax& syntax, Cuts& cuts) {
  for (std::size_t begin = 0, end = 0; begin < syntax.text.size(); begin = end) {
    end = std::min(syntax.text.find('\n', begin), syntax.text.size() - 1) + 1;
    cuts.add({cuts.bytes(begin, end)});
  }
}

void tokens(const Syntax& syntax, Cuts& cuts) {
  for (std::size_t at = 0; at < syntax.tokens.size(); ++at)
    for (std::size_t last = at + 1, depth_end = 0; last <= std::min(at + 3, syntax.tokens.size()); ++last) {
      // Half a pair of brackets would hardly ever do.
      if (depth_end == 0 && syntax[last - 1].find_first_of(")]}") == 0)
        break;
      if (syntax[last - 1] != "<" && syntax.closer[last - 1] >= last)
        depth_end = std::max(depth_end, syntax.closer[last - 1] + 1);
      if (depth_end <= last)
        cuts.cut({at, last});
    }
}

void numbers(const Syntax& syntax, Cuts& cuts) {
  for (std::size_t at = 0; at < syntax.tokens.size(); ++at)
    if (syntax.tokens[at].kind == Token::Kind::number)
      for (const char* simple : {"0", "1"})
        cuts.cut({at, at + 1}, simple);
}

void names(const Syntax& syntax, Cuts& cuts) {
  std::map<std::string_view, std::vector<std::size_t>> uses;
  for (std::size_t at = 0; at < syntax.tokens.size(); ++at)
    if (syntax.is_name(at))
      uses[syntax[at]].push_back(at);
  std::size_t next = 0;
  const auto short_name = [&] {
    return static_cast<char>('a' + next % 26) + (next < 26 ? "" : std::to_string(next / 26));
  };
  for (const auto& [name, places] : uses) {
    if (name.size() <= 2 || name == "main" || name.starts_with("__builtin"))
      continue;
    while (uses.contains(short_name()))
      ++next;
    std::vector<Splice> site;
    for (const std::size_t at : places)
      site.push_back(cuts.tokens({at, at + 1}, short_name()));
    cuts.add(std::move(site));
    ++next;
  }
}

} // namespace

std::span<const Pass> text_passes(bool is_c) {
  using enum Pass::Style;
  constexpr std::size_t any = SIZE_MAX;
  static const std::vector<Pass> for_c{
      text_pass("comments", repeat, any, comments),
      text_pass("unreachable declarations", ordered, any, unreachable_items),
      text_pass("unused declarations", repeat, any, unused_items),
      text_pass("function bodies", chunks, any, function_bodies),
      text_pass("unreachable declarations", ordered, any, unreachable_items),
      text_pass("statements", chunks, any, [](const Syntax& syntax, Cuts& cuts) { items(syntax, cuts, true); }),
      text_pass("unused declarations", repeat, any, unused_items),
      text_pass("declarations", chunks, any, [](const Syntax& syntax, Cuts& cuts) { items(syntax, cuts, false); }),
      text_pass("comments", repeat, any, comments),
      text_pass("bracketed values", chunks, 20'000, group_values),
      text_pass("list elements", chunks, 5000, list_elements),
      text_pass("parameters", singles, 2000, parameters),
      text_pass("aliases", singles, 2000, aliases),
      text_pass("brackets", singles, 1000, brackets),
      text_pass("operands", singles, 1000, operands),
      text_pass("lines", singles, 0, lines),
      text_pass("tokens", singles, 0, tokens),
      text_pass("numbers", singles, 0, numbers),
      text_pass("names", chunks, 0, names),
  };
  static const std::vector<Pass> for_any{text_pass("lines", chunks, any, lines),
                                         text_pass("brackets", singles, 2000, brackets),
                                         text_pass("tokens", singles, 0, tokens)};
  return is_c ? for_c : for_any;
}

} // namespace shakedown
