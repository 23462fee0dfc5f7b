// Files that the user names with an output option, such as --junit or --zip. A mistyped path must not destroy data.

#pragma once

#include "support/files.hpp"

namespace shakedown {

enum class OutputFormat : std::uint8_t { junit_xml, ctest_script, bench_csv, bench_html, zip, generated_source };

/// Throws `Error` if `path` cannot be written, or if writing it would replace:
/// - one of `input_paths`, or a file below one that is a directory;
/// - a campaign's database or one of its journals;
/// - any other non-empty regular file that does not have `format`.
/// An empty `path` is an option that was not given, and passes. Call this before any long work, to fail early.
void validate_output_path(const fs::path& path, OutputFormat format, const std::vector<std::string>& input_paths = {});

/// `validate_output_path`, and then `replace_file`.
void write_output_file(const fs::path& path, OutputFormat format, std::string_view bytes,
                       const std::vector<std::string>& input_paths = {});

} // namespace shakedown
