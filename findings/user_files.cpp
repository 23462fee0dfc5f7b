#include "findings/user_files.hpp"

#include "generators/csmith.hpp"
#include "oracles/compiler_registry.hpp"

#include <algorithm>
#include <format>

namespace shakedown {

bool is_source_name(const fs::path& name) {
  const std::vector<SourceFile> files{{name, ""}};
  return name.extension() == ".c" || name.extension() == ".i" || is_cpp(files);
}

UserFiles load_user_files(const std::vector<std::string>& paths, bool as_source) {
  UserFiles loaded;
  for (const fs::path path : paths) {
    if (fs::is_regular_file(path) && fs::file_size(path) > max_source_bytes)
      throw Error(std::format("{} is larger than the limit of {} MB", path.string(), max_source_bytes >> 20));
    SourceFile file{path.filename(), read_file(path)};
    if (std::ranges::count(loaded.files, file.name, &SourceFile::name) > 0)
      throw Error(std::format("two files are called {}; rename one, as they will share a folder", file.name));
    if (as_source) {
      if (file.text.find('\0') != std::string::npos)
        throw Error(
            std::format("{} is not text that a compiler reads; if it is UTF-16, save it as UTF-8", path.string()));
      if (!is_source_name(path) && !is_header(path))
        throw Error(std::format("cannot tell the language of {}: its name must end in .c, .i, .cpp, .cc, .cxx or .ii",
                                path.string()));
      if (file.text.starts_with("\xef\xbb\xbf"))
        file.text.erase(0, 3);
    }
    loaded.files.push_back(std::move(file));
    if (const fs::path directory = fs::absolute(path).lexically_normal().parent_path();
        std::ranges::count(loaded.directories, directory) == 0)
      loaded.directories.push_back(directory);
  }
  if (as_source && std::ranges::all_of(loaded.files, [](const SourceFile& file) { return is_header(file.name); }))
    throw Error("name a source file, and not only headers");
  return loaded;
}

CompilerConfig with_headers_for(const CompilerConfig& config, const std::vector<SourceFile>& files,
                                const std::vector<fs::path>& directories) {
  Arguments flags = config.flags;
  if (includes_own_headers(files))
    for (const fs::path& directory : directories)
      flags = flags + Arguments{"-iquote", directory};
  if (const auto csmith = mentions(files, "csmith.h") ? csmith_include_directory() : std::nullopt)
    flags = flags + Arguments{"-idirafter", *csmith};
  CompilerConfig extended = config.with_flags(flags);
  extended.name = config.name;
  return extended;
}

} // namespace shakedown
