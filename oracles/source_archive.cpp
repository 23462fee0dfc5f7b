// `joined` and `parted`: several source files as one string, for the hits in a campaign's database.
//
// Each file is a header line, `//=== SIZE "NAME"`, and then SIZE bytes, so no file content can be mistaken for a
// header. Releases up to 0.3.1 wrote `//--- NAME` with no size; that format is still read.

#include "oracles/check.hpp"
#include "support/file_names.hpp"

#include <format>
#include <iomanip>
#include <sstream>

namespace shakedown {
namespace {

constexpr std::string_view sized_header = "//=== ", legacy_header = "//--- ";

/// Returns `nullopt` unless all of `archive` is in the sized format.
std::optional<std::vector<SourceFile>> parse_sized_archive(const std::string& archive) {
  std::vector<SourceFile> files;
  std::istringstream stream(archive);
  for (std::size_t offset = 0; offset < archive.size();) {
    if (!std::string_view(archive).substr(offset).starts_with(sized_header))
      return std::nullopt;
    std::string name;
    std::size_t size = 0;
    stream.seekg(static_cast<std::streamoff>(offset + sized_header.size()));
    if (!(stream >> size >> std::quoted(name)) || stream.get() != '\n')
      return std::nullopt;
    offset = static_cast<std::size_t>(stream.tellg());
    if (size > archive.size() - offset)
      return std::nullopt;
    files.push_back({std::move(name), archive.substr(offset, size)});
    offset += size;
  }
  return files.empty() ? std::nullopt : std::optional(std::move(files));
}

/// A `//--- ` line that does not name a plain file was a comment in the source, and stays one.
std::optional<std::vector<SourceFile>> parse_legacy_archive(const std::string& archive) {
  std::vector<SourceFile> files;
  std::istringstream lines(archive);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(legacy_header) && is_plain_file_name(line.substr(legacy_header.size())))
      files.push_back({line.substr(legacy_header.size()), ""});
    else if (files.empty())
      return std::nullopt;
    else
      files.back().text += line + "\n";
  }
  return files.empty() ? std::nullopt : std::optional(std::move(files));
}

} // namespace

std::string joined(const std::vector<SourceFile>& files) {
  if (files.size() == 1 && files[0].name.ends_with(".c") &&
      !starts_with_any(files[0].text, {sized_header, legacy_header}))
    return files[0].text;
  std::ostringstream archive;
  for (const SourceFile& file : files)
    archive << sized_header << file.text.size() << ' ' << std::quoted(file.name) << '\n' << file.text;
  return std::move(archive).str();
}

std::vector<SourceFile> parted(const std::string& text) {
  std::vector<SourceFile> files = parse_sized_archive(text)
                                      .or_else([&] { return parse_legacy_archive(text); })
                                      .value_or(std::vector<SourceFile>{{"repro.c", text}});
  for (const SourceFile& file : files)
    if (!is_plain_file_name(file.name))
      throw Error(std::format("the source name '{}' is not a plain file name", file.name));
  return files;
}

} // namespace shakedown
