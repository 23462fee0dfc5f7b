#include "support/output_file.hpp"

#include <algorithm>
#include <format>
#include <fstream>
#include <utility>

namespace shakedown {
namespace {

/// How to recognise a file of one format from its first bytes.
struct FormatSignature {
  std::string_view description, prefix;
  std::string_view substring{};
};

FormatSignature get_format_signature(OutputFormat format) {
  switch (format) {
  case OutputFormat::junit_xml: return {.description = "JUnit XML", .prefix = "<", .substring = "<testsuite"};
  case OutputFormat::ctest_script:
    return {.description = "output of 'run --ctest'", .prefix = "# Written by 'shakedown run --ctest'"};
  case OutputFormat::bench_csv: return {.description = "output of 'bench --csv'", .prefix = "label,date,target,"};
  case OutputFormat::bench_html:
    return {.description = "output of 'bench --html'", .prefix = "<!doctype", .substring = "<title>shakedown bench"};
  case OutputFormat::zip: return {.description = "a ZIP archive", .prefix = "PK\3\4"};
  case OutputFormat::generated_source:
    return {.description = "output of 'gen'", .prefix = "/* shakedown's ", .substring = " generator, seed "};
  }
  std::unreachable();
}

bool matches_signature(const fs::path& path, const FormatSignature& signature) {
  std::string header(1024, '\0');
  std::ifstream(path, std::ios::binary).read(header.data(), std::ssize(header));
  return header.starts_with(signature.prefix) && header.contains(signature.substring);
}

/// Links and different spellings of a path match.
bool is_same_or_below(const fs::path& canonical_path, const fs::path& input_path) {
  std::error_code missing;
  if (!fs::is_directory(input_path, missing))
    return fs::equivalent(canonical_path, input_path, missing);
  const fs::path directory = fs::canonical(input_path);
  return std::ranges::mismatch(directory, canonical_path).in1 == directory.end();
}

} // namespace

void validate_output_path(const fs::path& path, OutputFormat format, const std::vector<std::string>& input_paths) {
  if (path.empty())
    return;
  const auto make_error = [&](std::string_view reason) {
    return Error(std::format("cannot write {}: {}", path.string(), reason));
  };
  if (fs::is_directory(path))
    throw make_error("it is a directory");
  if (!fs::is_directory(fs::absolute(path).parent_path()))
    throw make_error("its directory does not exist");
  if (fs::exists(path) && !fs::is_regular_file(path)) // a device or a pipe, such as /dev/stdout
    return;
  const fs::path canonical_path = fs::weakly_canonical(fs::absolute(path));
  // These may be absent or empty now, and in use by the time of the write.
  for (const char* name : {"campaign.db", "campaign.db-wal", "campaign.db-shm", "campaign.db-journal"})
    if (canonical_path.filename() == name)
      throw make_error(std::format("the name {} is reserved for a campaign's database", name));
  if (!fs::exists(path))
    return;
  if (std::ranges::any_of(input_paths, [&](const auto& input) { return is_same_or_below(canonical_path, input); }))
    throw make_error("it is an input of this command; choose another path");
  if (const FormatSignature signature = get_format_signature(format);
      !fs::is_empty(path) && !matches_signature(path, signature))
    throw make_error(std::format("it exists and is not {}; choose another path, or delete it", signature.description));
}

void write_output_file(const fs::path& path, OutputFormat format, std::string_view bytes,
                       const std::vector<std::string>& input_paths) {
  validate_output_path(path, format, input_paths);
  replace_file(path, bytes);
}

} // namespace shakedown
