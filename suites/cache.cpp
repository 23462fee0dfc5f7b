#include "suites/cache.hpp"

#include <boost/algorithm/string/trim.hpp>

#include <algorithm>
#include <format>
#include <fstream>

namespace shakedown {

PassCache::PassCache(ProcessRunner& process_runner, const fs::path& directory)
    : process_runner_(process_runner), file_(nullptr, &std::fclose) {
  const fs::path path = directory / "passed";
  std::error_code error;
  fs::create_directories(directory, error);
  file_.reset(std::fopen(path.c_str(), "ae"));
  if (!file_)
    throw Error(
        std::format("cannot use {} as a cache: {}", directory.string(), std::generic_category().message(errno)));
  std::ifstream lines(path);
  for (std::string line; std::getline(lines, line);)
    passed_.insert(std::strtoull(line.c_str(), nullptr, 16));
}

std::uint64_t PassCache::identity(const CompilerConfig& config) {
  const std::string toolchain = config.version + compiler_hash(process_runner_, config);
  const std::scoped_lock lock(mutex_);
  const auto [entry, added] =
      identities_.try_emplace(config.target->name + " " + join_words(config.compiler) + toolchain);
  if (!added)
    return entry->second;
  // The emulator and the libraries that tests link with are identified by their sizes and modification times.
  std::vector<std::string> files = config.runner();
  for (const std::string library : {"libgcc.a", "libc.a", "libc.so.6", "libm.so.6", "libstdc++.a", "libstdc++.so"})
    files.push_back(boost::trim_copy(
        process_runner_.ask(config.compiler + config.target_flags + Arguments{"-print-file-name=" + library}).out));
  return entry->second = hash_bytes(toolchain + stamp_of(files));
}

std::optional<std::uint64_t> PassCache::key(const CompilerConfig& config, const std::vector<std::string>& sources,
                                            const std::string& rest) {
  std::uint64_t hash =
      hash_bytes(rest + join_words(config.command() + config.flags + config.runner()), identity(config));
  // A file that a flag names is not in the key.
  if (std::ranges::any_of(flag_groups(config.compiler + config.flags), [](const Arguments& group) {
        return (has_property(group, FlagProperty::library) && !group[0].starts_with('-')) ||
               starts_with_any(group[0], {"-L", "-T", "-B", "@", "-fplugin", "-fpass-plugin", "-specs", "-Wl,-T"}) ||
               (group.size() > 1 && group[0].starts_with('-') && !is_language_flag(group) &&
                group.back().starts_with('/'));
      }))
    return std::nullopt;
  const bool has_prefix = std::ranges::any_of(
      config.flags, [](const std::string& flag) { return starts_with_any(flag, {"-include", "-imacros"}); });
  for (const std::string& source : sources) {
    std::string text = read_file(source);
    const auto has = [&](const char* word) { return text.find(word) != std::string::npos; };
    if (has("incbin"))
      return std::nullopt;
    // With no other file and no clock to read, the text and the flags decide what the preprocessor makes.
    if (has_prefix || has("include") || has("import") || has("embed") || has("__DATE__") || has("__TIME")) {
      const TempDirectory directory = process_runner_.make_temp_directory();
      ProcessResult finished = process_runner_.run(
          {.words = config.preprocessor() + Arguments{"-w", "-E", source}, .directory = directory.path()});
      if (!finished.succeeded())
        return std::nullopt;
      // With -g, it names the scratch folder.
      if (const std::size_t at = finished.out.find(directory.path().string()); at != std::string::npos)
        finished.out.erase(at, directory.path().string().size());
      text += finished.out;
    }
    hash = hash_bytes(source + text, hash);
  }
  return hash;
}

void PassCache::add(std::uint64_t key) {
  const std::scoped_lock lock(mutex_);
  // A line that cannot be written only costs time in the next run.
  static_cast<void>(std::fputs(std::format("{:016x}\n", key).c_str(), file_.get()));
  static_cast<void>(std::fflush(file_.get()));
}

} // namespace shakedown
