#include "generators/csmith.hpp"

#include "generators/random_source.hpp"

namespace shakedown {

std::optional<fs::path> csmith_include_directory() {
  const auto program = find_program("csmith");
  if (!program)
    return std::nullopt;
  const fs::path include = fs::canonical(*program).parent_path().parent_path() / "include";
  for (const fs::path& directory : {include / "csmith", include / "csmith-2.3.0", include})
    if (fs::exists(directory / "csmith.h"))
      return directory;
  return std::nullopt;
}

void require_csmith() {
  if (!csmith_include_directory())
    throw Error("the csmith generator needs Csmith and its headers. Run: apt-get install csmith libcsmith-dev");
}

std::optional<std::string> generate_csmith(ProcessRunner& process_runner, std::uint64_t seed, std::uint64_t index) {
  require_csmith();
  // Csmith's packed structs get pointers to their members, which strict targets fault on.
  ProcessResult finished = process_runner.ask(
      {"csmith", "--no-argc", "--no-packed-struct", "--seed", std::to_string(RandomSource(seed, index).bytes(4))});
  return finished.succeeded() ? std::optional(std::move(finished.out)) : std::nullopt;
}

} // namespace shakedown
