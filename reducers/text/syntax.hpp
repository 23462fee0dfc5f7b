#pragma once

#include "reducers/tokens.hpp"

namespace shakedown {

/// A rough syntax tree of C or C++, from brackets and semicolons alone. It needs no compiler, so it serves files that
/// crash one, and files that are no longer valid.
struct Syntax {
  /// Token numbers, from `first` up to but excluding `last`.
  struct Range {
    std::size_t first, last;
  };
  /// A declaration or a statement.
  struct Item : Range {
    int depth;
    bool in_function;          ///< else at the level of the file, a namespace or a class
    bool is_namespace = false; ///< or `extern "C" {`
  };

  explicit Syntax(std::string_view source);

  std::string_view text;
  std::vector<Token> tokens; ///< without comments
  std::vector<Token> comments;
  /// For an opening bracket, its closing one; for any other token, itself. Template brackets are guessed.
  std::vector<std::size_t> closer;
  std::vector<Item> items; ///< parents first

  std::string_view operator[](std::size_t token) const {
    return token < tokens.size() ? text.substr(tokens[token].begin, tokens[token].end - tokens[token].begin) : "";
  }
  bool is_word(std::size_t token) const { return token < tokens.size() && tokens[token].kind == Token::Kind::word; }
  bool is_name(std::size_t token) const;
  /// The name that an item seems to declare, or empty.
  std::string_view declared_name(const Range& item) const;
  /// The parts of a range between its own commas.
  std::vector<Range> elements(Range range) const;

private:
  void match_brackets();
  void find_items(Range range, int depth, bool in_function);
};

} // namespace shakedown
