#include "harvest/sources.hpp"

#include "harvest/flags.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <clang/Tooling/JSONCompilationDatabase.h>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <format>

namespace shakedown::harvest {
namespace {

bool is_c(const fs::path& path) { return path.extension() == ".c" || path.extension() == ".h"; }

Source source_at(const fs::path& path) {
  if (!fs::is_regular_file(path))
    throw Error(std::format("cannot read {}: there is no such file", path.string()));
  Source source{fs::canonical(path)};
  if (source.path.string().find_first_of("\"\n") != std::string::npos)
    throw Error(std::format("no #include can name {}, as its path has a quote or a line break", path.string()));
  return source;
}

std::vector<clang::tooling::CompileCommand> read_compile_commands(const fs::path& file) {
  std::string error_message;
  try {
    // Clang's reader parses YAML: it accepts truncated JSON, and rejects the keys that some generators add.
    auto entries = nlohmann::json::parse(read_file(file)).get<std::vector<nlohmann::json::object_t>>();
    for (nlohmann::json::object_t& entry : entries)
      std::erase_if(entry, [](const auto& member) {
        return !std::ranges::contains(std::vector<std::string>{"directory", "file", "arguments", "command"},
                                      member.first);
      });
    const std::string text = nlohmann::json(entries).dump();
    if (const auto database = clang::tooling::JSONCompilationDatabase::loadFromBuffer(
            text, error_message, clang::tooling::JSONCommandLineSyntax::Gnu))
      return database->getAllCompileCommands();
  } catch (const nlohmann::json::exception& error) {
    error_message = error.what();
  }
  throw Error(std::format("{} is not a compilation database: {}", file.string(), error_message));
}

std::vector<Source> load_database(const fs::path& file) {
  std::vector<Source> sources;
  for (const clang::tooling::CompileCommand& command : read_compile_commands(file)) {
    const fs::path directory = fs::absolute(file).parent_path() / command.Directory;
    if (is_c(command.Filename))
      add_compiler_arguments(sources.emplace_back(source_at(directory / command.Filename)), command.CommandLine,
                             directory);
  }
  if (sources.empty())
    throw Error(std::format("{} lists no C file", file.string()));
  return sources;
}

} // namespace

std::vector<Source> load_sources(const std::vector<std::string>& names, const Arguments& flags) {
  std::vector<Source> sources;
  for (const std::string& name : names) {
    const fs::path path = fs::is_directory(name) ? fs::path(name) / "compile_commands.json" : fs::path(name);
    const bool is_database = boost::iequals(path.extension().string(), ".json");
    if (!is_database && !is_c(path))
      throw Error(std::format("{} is neither a C file (.c or .h) nor a compile_commands.json", name));
    for (Source& source : is_database ? load_database(path) : std::vector{source_at(path)}) {
      add_compiler_arguments(source, flags, fs::current_path());
      if (std::ranges::count(sources, source.path, &Source::path) == 0) // as for a static and a shared library
        sources.push_back(std::move(source));
    }
  }
  return sources;
}

std::string portable_flags(const Arguments& flags, const fs::path& suite) {
  Arguments words;
  for (const std::string& flag : flags) {
    const std::string option = get_path_option(flag);
    const fs::path path = option.empty() ? "" : flag.substr(option.size());
    words.push_back(path.is_absolute() ? option + "{suite}/" + fs::relative(path, suite).string() : flag);
  }
  return join_words(words);
}

} // namespace shakedown::harvest
