#include "suites/dejagnu/directories.hpp"

#include <algorithm>
#include <array>

namespace shakedown {
namespace {

using enum GccDirectory::Files;

constexpr std::array<GccDirectory, 9> directories{{
    {"*/gcc.c-torture/execute/builtins/lib", Stage::run, "", "", helpers},
    // These define functions of the C library, which on a cross target is linked statically.
    {"*/gcc.c-torture/execute/builtins", Stage::run,
     "-w -fno-tree-dse -fno-tree-loop-distribute-patterns -fno-tracer -fno-ipa-ra -fno-inline-functions "
     "-Wl,--allow-multiple-definition",
     "", with_library},
    {"*/gcc.c-torture/execute/ieee", Stage::run, "-w -fno-inline"},
    {"*/gcc.c-torture/execute", Stage::run, "", "-w"},
    {"*/gcc.c-torture/*", Stage::compile, "", "-w"},
    {"*/gcc.dg/torture", Stage::compile, ""},
    {"*/gcc.dg/torture/*", Stage::compile, ""},
    {"*/gcc.dg", Stage::compile, "", "-ansi -pedantic-errors"},
    {"*/gcc.dg/*", Stage::compile, "", "-ansi -pedantic-errors"},
}};

} // namespace

std::vector<std::string> GccDirectory::sources(const fs::path& file) const {
  if (files == tests)
    return {file};
  const fs::path library = file.parent_path() / (file.stem().string() + "-lib.c");
  return files == with_library && fs::exists(library)
             ? std::vector<std::string>{file, library, file.parent_path() / "lib/main.c"}
             : std::vector<std::string>{};
}

const GccDirectory* gcc_directory(const fs::path& directory) {
  const auto* const found =
      std::ranges::find_if(directories, [&](const GccDirectory& row) { return matches_glob(row.pattern, directory); });
  return found != directories.end() ? found : nullptr;
}

} // namespace shakedown
