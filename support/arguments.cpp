#include "support/arguments.hpp"

#include "support/files.hpp"

#include <boost/algorithm/string.hpp>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/edit_distance.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/StringSaver.h>

#include <algorithm>
#include <fnmatch.h>
#include <format>
#include <regex>
#include <wordexp.h>

namespace shakedown {

Arguments split_words(const std::string& line) {
  wordexp_t expansion{};
  if (wordexp(boost::trim_copy(line).c_str(), &expansion, WRDE_NOCMD) !=
      0) // NOLINT(concurrency-mt-unsafe): start-up only
    throw Error("cannot read the command line '" + line + "': close its quotes, and quote any of | & ; < > ( ) { } `");
  Arguments words(expansion.we_wordv, expansion.we_wordv + expansion.we_wordc);
  wordfree(&expansion);
  return words;
}

Arguments split_plainly(const std::string& line) {
  llvm::BumpPtrAllocator memory;
  llvm::StringSaver saver(memory);
  llvm::SmallVector<const char*> words;
  llvm::cl::TokenizeGNUCommandLine(line, saver, words);
  return {words.begin(), words.end()};
}

bool matches_glob(const std::string& pattern, const std::string& text) {
  return pattern == text || fnmatch(pattern.c_str(), text.c_str(), 0) == 0;
}

bool matches_any(const std::vector<std::string>& patterns, const std::string& text) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches_glob(pattern, text); });
}

std::string shell_quote(const std::string& word) {
  if (!word.empty() && boost::all(word, boost::is_alnum(std::locale::classic()) || boost::is_any_of("-+=_./,:@%")))
    return word;
  return "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
}

std::string join_words(const Arguments& words) {
  std::string line;
  for (const std::string& word : words)
    line += (line.empty() ? "" : " ") + shell_quote(word);
  return line;
}

Arguments operator+(Arguments left, const Arguments& right) {
  left.insert(left.end(), right.begin(), right.end());
  return left;
}

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes) {
  return std::ranges::any_of(prefixes, [&](std::string_view prefix) { return word.starts_with(prefix); });
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& valid) {
  const std::string lower = boost::to_lower_copy(std::string(typed));
  const auto letters = [](const std::string& word) { return llvm::ArrayRef(word.data(), word.size()); };
  const auto nearest = std::ranges::min_element(valid, {}, [&](const std::string& word) {
    return std::pair(!word.starts_with(lower), llvm::ComputeEditDistance(letters(lower), letters(word)));
  });
  return nearest == valid.end() ? "" : "; did you mean '" + *nearest + "'?";
}

double parse_duration(const std::string& text) {
  static const std::regex part(
      R"(^ *(\d{1,9}(?:\.\d{1,9})?) *(days?|d|hours?|h|ms|min(?:utes?)?|m|sec(?:onds?)?|s|$) *)");
  std::string rest = boost::to_lower_copy(text.substr(0, 100));
  double seconds = 0;
  for (std::smatch match; std::regex_search(rest, match, part); rest = match.suffix()) {
    const char unit = match.str(2)[0];
    seconds += std::stod(match[1]) * (match[2] == "ms" ? 1e-3
                                      : unit == 'd'    ? 86400
                                      : unit == 'h'    ? 3600
                                      : unit == 'm'    ? 60
                                                       : 1);
  }
  if (!rest.empty() || seconds <= 0)
    throw Error(std::format("'{}' is not a duration; write one such as 90s, 30m or 1h30m", text));
  return seconds;
}

double parse_percentage(const std::string& text) {
  if (text.size() > 20 || !std::regex_match(text, std::regex(R"( *\d+(\.\d+)? *%? *)")))
    throw Error(std::format("'{}' is not a percentage; write one such as 2 or 2.5%", text));
  return std::stod(text) / 100;
}

std::string format_duration(double seconds) {
  const auto whole = static_cast<long>(std::max(seconds, 0.0));
  if (whole >= 3600)
    return std::format("{}h{:02}m", whole / 3600, whole / 60 % 60);
  return whole >= 60 ? std::format("{}m{:02}s", whole / 60, whole % 60)
                     : std::format("{:.{}f}s", std::max(seconds, 0.0), whole < 10 ? 1 : 0);
}

std::string one_of(const char* what, const std::string& typed, const std::vector<std::string>& names) {
  std::string name = boost::to_lower_copy(typed);
  if (std::ranges::count(names, name) == 0)
    throw Error(std::string("unknown ") + what + " '" + typed + "'" + suggestion(typed, names));
  return name;
}

std::string excerpt(std::string_view text, std::size_t max_lines) {
  std::size_t end = 0;
  for (std::size_t lines = 0; lines < max_lines && end < text.size(); ++lines)
    end = std::min(text.find('\n', end), text.size()) + 1;
  end = std::min(end, max_lines * 200);
  return boost::trim_right_copy(std::string(text.substr(0, end))) + (end < text.size() ? "\n[...]" : "");
}

} // namespace shakedown
