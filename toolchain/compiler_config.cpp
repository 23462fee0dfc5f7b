#include "toolchain/compiler_config.hpp"

#include <boost/algorithm/string.hpp>

#include <algorithm>
#include <format>

namespace shakedown {

std::string_view family_name(Family family) {
  return family == Family::gcc ? "gcc" : family == Family::clang ? "clang" : "cc";
}

std::size_t get_driver_index(const Arguments& compiler) {
  const auto flag = std::ranges::find_if(compiler, [](const std::string& word) { return word.starts_with('-'); });
  return static_cast<std::size_t>(flag - compiler.begin()) - 1;
}

Arguments CompilerConfig::command() const {
  return compiler + target_flags + remove_flags(flags, FlagProperty::library);
}

std::vector<std::string> CompilerConfig::preprocessor() const {
  return command_templates ? target->own_command() + language_flags(flags) + Arguments{"-idirafter", "."} : command();
}

const Arguments& CompilerConfig::runner() const {
  return has_flag(flags, FlagProperty::selects_cpu) ? target->any_cpu_runner : target->runner;
}

Arguments CompilerConfig::libraries() const { return select_flags(flags, FlagProperty::library); }

std::string CompilerConfig::label() const {
  return target->is_host() ? name : std::format("{} [{}]", name, target->name);
}

CompilerConfig CompilerConfig::with_flags(Arguments other) const {
  CompilerConfig config = *this;
  config.flags = std::move(other);
  config.name = join_words(compiler + config.flags);
  return config;
}

CompilerConfig CompilerConfig::with_more(const Arguments& more) const {
  CompilerConfig config = *this;
  config.flags = flags + more;
  config.model.fuses_multiply_add |= !more.empty(); // they may choose a CPU that does
  config.name += more.empty() ? "" : " " + join_words(more);
  return config;
}

bool CompilerConfig::uses_sanitizer() const {
  return std::ranges::any_of(flags, [](const std::string& flag) { return flag.starts_with("-fsanitize="); });
}

bool CompilerConfig::uses_lto() const {
  return std::ranges::any_of(flags, [](const std::string& flag) { return flag.starts_with("-flto"); });
}

std::vector<std::string> installed_compilers(const Target& target, Family family) {
  const std::string stem = family == Family::clang ? "clang" : target.compiler;
  const char* path = std::getenv("PATH"); // NOLINT(concurrency-mt-unsafe): nothing here sets it
  std::vector<std::string> directories;
  boost::split(directories, std::string(path != nullptr ? path : ""), boost::is_any_of(":"));
  std::map<long, std::string> releases;
  std::error_code unreadable;
  for (const std::string& directory : directories)
    for (const fs::directory_entry& entry : fs::directory_iterator(directory, unreadable))
      if (const std::string name = entry.path().filename();
          name.starts_with(stem + "-") && name.find_first_not_of("0123456789.", stem.size() + 1) == std::string::npos &&
          find_program(name))
        releases.emplace(std::strtol(name.c_str() + stem.size() + 1, nullptr, 10), name);
  std::vector<std::string> names;
  const auto plain = find_program(stem);
  bool plain_is_new = plain.has_value();
  for (const auto& [release, name] : releases) {
    names.push_back(name);
    plain_is_new = plain_is_new && !fs::equivalent(*plain, find_program(name).value());
  }
  if (plain_is_new)
    names.push_back(stem);
  return names;
}

} // namespace shakedown
