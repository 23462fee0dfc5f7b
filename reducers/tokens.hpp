#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace shakedown {

struct Token {
  enum class Kind : std::uint8_t {
    word,
    number,
    text, ///< a string or character literal
    punctuation,
    comment,
    directive, ///< a whole preprocessor line
    kept,      ///< a whole region from `keep_begin` to `keep_end`
  };
  Kind kind;
  std::uint32_t begin, end;
};

/// Comments that hold these mark a region that the reducer must leave as it is.
constexpr std::string_view keep_begin = "shakedown: keep", keep_end = "shakedown: end";

/// Splits C or C++ into tokens. Any bytes at all are accepted, since half-reduced files are seldom valid.
std::vector<Token> tokenize(std::string_view text);
/// The count of tokens, those within directives included and comments left out.
std::size_t count_tokens(std::string_view text);

} // namespace shakedown
