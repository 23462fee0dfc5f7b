#pragma once

#include <string>
#include <vector>

namespace shakedown {

/// A command line.
using Arguments = std::vector<std::string>;

/// Splits as a shell would, quotes included, but runs nothing. Throws `Error`.
Arguments split_words(const std::string& line);
/// Splits at spaces, heeding quotes and backslashes, and expands nothing. Thread-safe.
Arguments split_plainly(const std::string& line);
/// Whether `text` matches a shell's pattern, in which `*` also takes slashes.
bool matches_glob(const std::string& pattern, const std::string& text);
bool matches_any(const std::vector<std::string>& patterns, const std::string& text);
/// The word quoted so that a shell takes it as it is.
std::string shell_quote(const std::string& word);
std::string join_words(const Arguments& words);
Arguments operator+(Arguments left, const Arguments& right);

/// Seconds, from "90", "90s", "30m", "1h30m" or "2d". Throws `Error`.
double parse_duration(const std::string& text);
std::string format_duration(double seconds);
/// 0.025, from "2.5" or "2.5%". Throws `Error`.
double parse_percentage(const std::string& text);

bool starts_with_any(std::string_view word, std::initializer_list<std::string_view> prefixes);

/// "; did you mean 'x'?" for the nearest of `valid`.
std::string suggestion(std::string_view typed, const std::vector<std::string>& valid);
/// `typed` in lower case. Throws `Error`, naming `what` it should be, unless it is one of `names`.
std::string one_of(const char* what, const std::string& typed, const std::vector<std::string>& names);
/// The start of `text`, cut to fit into a message.
std::string excerpt(std::string_view text, std::size_t max_lines = 8);

} // namespace shakedown
