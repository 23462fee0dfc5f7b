// What every kind of repro folder is made of.

#include "findings/repro.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <boost/algorithm/string/trim.hpp>

#include <format>

namespace shakedown {

std::vector<std::string> repro_names(const std::vector<SourceFile>& sources) {
  if (sources.size() == 1)
    return {is_cpp(sources) ? "repro.cpp" : "repro.c"};
  std::vector<std::string> names;
  for (const SourceFile& source : sources)
    names.push_back(source.name);
  return names;
}

std::string printer_of(std::string_view bytes) {
  std::string format;
  for (const char byte : bytes)
    if (byte == '\n')
      format += "\\n";
    else if (byte < ' ' || byte > '~' || byte == '%' || byte == '\\' || byte == '\'' || (byte == '-' && format.empty()))
      format += std::format("\\{:03o}", static_cast<unsigned char>(byte));
    else
      format += byte;
  return "printf '" + format + "'";
}

std::string fenced(const std::string& text, std::string_view language) {
  std::string fence = "```";
  while (text.find(fence) != std::string::npos)
    fence += '`';
  return std::format("{0}{1}\n{2}\n{0}\n\n", fence, language, boost::trim_right_copy(text));
}

std::string listing(const std::vector<SourceFile>& sources) {
  std::string text;
  const std::vector<std::string> names = repro_names(sources);
  for (std::size_t at = 0; at < names.size(); ++at)
    text += std::format("`{}`:\n\n", names[at]) + fenced(excerpt(sources[at].text, 400), is_cpp(sources) ? "c++" : "c");
  return text;
}

std::string script_opening(const std::string& title, const Arguments& compiler, const std::vector<std::string>& files) {
  std::string sources;
  for (const std::string& name : files)
    sources += "\"$here\"/" + shell_quote(name) + " ";
  return std::format(R"sh(#!/bin/sh
# {}: exits 1 while the fault shows, 0 once it is fixed, and 125 if it cannot tell.
# Set CC to try another compiler; `git bisect run` takes this script as it is.
here=$(cd "$(dirname "$0")" && pwd) || exit 125
if [ -z "${{CC:-}}" ]; then
  set -- {}
elif [ -x "$CC" ] && [ -f "$CC" ]; then
  set -- "$(cd "$(dirname "$CC")" && pwd)/$(basename "$CC")"
else
  # shellcheck disable=SC2086 # CC may hold flags too
  set -- $CC
fi
work=$(mktemp -d) || exit 125
trap 'rm -rf "$work"' EXIT
cp {}"$work" && cd "$work" || exit 125
export LC_ALL=C TMPDIR="$work"
)sh",
                     title, join_words(compiler), sources);
}

Arguments build_arguments(const CompilerConfig& config, const Subject& subject, const std::vector<std::string>& names) {
  const Arguments words = build_command(portable(config), subject, names);
  return {words.begin() + std::ssize(config.compiler), words.end()};
}

std::vector<SourceFile> target_support(const CompilerConfig& config, const std::vector<SourceFile>& sources,
                                       bool is_linked) {
  std::vector<SourceFile> files = headers_for(config, sources);
  if (is_linked && !config.target->has_libc)
    std::ranges::move(runtime_sources(*config.target), std::back_inserter(files));
  return files;
}

std::string runtime_command(const CompilerConfig& config) {
  // The target's own compiler built it when the fault was found.
  const Target& target = *config.target;
  const Arguments compiler =
      find_program(target.compiler) ? target.own_command() : config.compiler + config.target_flags;
  return join_words(compiler + language_flags(config.flags) + runtime_compile_arguments(target));
}

CompilerConfig portable(CompilerConfig config) {
  config.runtime = std::make_shared<const Runtime>(Runtime{true, runtime_link_arguments(*config.target, ""), {}, {}});
  return config;
}

void write_directory(const fs::path& directory, const Files& files) {
  fs::create_directories(directory);
  for (const auto& [name, text] : files)
    replace_file(directory / name, text, name.ends_with(".sh"));
}

std::string zip_of(const std::string& name, const Files& files) {
  std::string bytes;
  const std::unique_ptr<archive, decltype(&archive_write_free)> zip(archive_write_new(), &archive_write_free);
  const auto require = [&](bool ok) {
    if (!ok)
      throw Error(std::format("cannot make a ZIP of {}: {}", name, archive_error_string(zip.get())));
  };
  const auto append = [](archive*, void* to, const void* from, std::size_t size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(from), size);
    return static_cast<la_ssize_t>(size);
  };
  archive_write_set_format_zip(zip.get());
  archive_write_set_bytes_per_block(zip.get(), 0);
  require(archive_write_open(zip.get(), &bytes, nullptr, append, nullptr) == ARCHIVE_OK);
  for (const auto& [file, text] : files) {
    const std::unique_ptr<archive_entry, decltype(&archive_entry_free)> entry(archive_entry_new(), &archive_entry_free);
    archive_entry_set_pathname(entry.get(), (fs::path(name) / file).c_str());
    archive_entry_set_mode(entry.get(), AE_IFREG | (file.ends_with(".sh") ? 0755 : 0644));
    archive_entry_set_size(entry.get(), std::ssize(text));
    archive_entry_set_mtime(entry.get(), std::time(nullptr), 0);
    require(archive_write_header(zip.get(), entry.get()) == ARCHIVE_OK &&
            archive_write_data(zip.get(), text.data(), text.size()) >= 0);
  }
  require(archive_write_close(zip.get()) == ARCHIVE_OK);
  return bytes;
}

} // namespace shakedown
