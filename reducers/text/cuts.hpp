#pragma once

#include "reducers/search.hpp"
#include "reducers/text/syntax.hpp"

#include <algorithm>

namespace shakedown {

struct Splice {
  std::size_t file, begin, end;
  std::string with;
};

/// The sites that one pass finds, file after file. A site is one or more splices.
class Cuts {
public:
  using Range = Syntax::Range;

  explicit Cuts(const Keys& failed) : needed(failed) {}

  const Keys& needed;
  std::vector<std::vector<Splice>> sites;
  std::vector<std::uint64_t> keys;

  void start_file(const Syntax& syntax, std::size_t file) {
    syntax_ = &syntax;
    file_ = file;
    kept_.clear();
    std::ranges::copy_if(syntax.tokens, std::back_inserter(kept_),
                         [](const Token& token) { return token.kind == Token::Kind::kept; });
  }

  Splice bytes(std::size_t begin, std::size_t end, std::string with = "") const {
    return {file_, begin, end, std::move(with)};
  }
  Splice tokens(Range range, std::string with = "") const {
    return bytes(syntax_->tokens[range.first].begin, syntax_->tokens[range.last - 1].end, std::move(with));
  }

  void add(std::vector<Splice> site) {
    std::uint64_t key = 0;
    for (const Splice& splice : site) {
      if (std::ranges::any_of(kept_,
                              [&](const Token& token) { return token.begin < splice.end && splice.begin < token.end; }))
        return;
      // A short piece is known by its surroundings too.
      const std::size_t margin = splice.end - splice.begin < 24 ? 12 : 0,
                        from = splice.begin - std::min(margin, splice.begin);
      key = hash_bytes(splice.with,
                       hash_bytes(syntax_->text.substr(from, splice.end + margin - from), key + splice.begin - from));
    }
    sites.push_back(std::move(site));
    keys.push_back(key);
  }
  void cut(Range range, std::string with = "") {
    if (range.first < range.last && range.last <= syntax_->tokens.size())
      add({tokens(range, std::move(with))});
  }

private:
  const Syntax* syntax_ = nullptr;
  std::size_t file_ = 0;
  std::vector<Token> kept_;
};

/// A pass whose sites `find` gives, for one file at a time.
Pass text_pass(std::string_view name, Pass::Style style, std::size_t max_tokens, void (*find)(const Syntax&, Cuts&));

} // namespace shakedown
