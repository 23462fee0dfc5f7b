// What a run covered of a compiler that was built with `--coverage`, or with LLVM's `-fcoverage-mapping`.

#pragma once

#include "toolchain/compiler_config.hpp"

namespace shakedown {

/// NAME=VALUE settings under which such a compiler adds its counts to `directory`, and leaves its build tree alone.
std::vector<std::string> coverage_environment(const fs::path& directory);

/// One source file of the compiler.
struct FileCoverage {
  std::string file;
  std::uint64_t lines = 0, covered_lines = 0, functions = 0, covered_functions = 0;

  bool operator==(const FileCoverage&) const = default;
};

/// The counts in `directory`, in order of file name. gcov's need the `.gcno` files where the build left them; LLVM's
/// need a config to name the instrumented program. Throws `Error` if there are none, or if no installed tool reads
/// them.
std::vector<FileCoverage> read_coverage(ProcessRunner& process_runner, const fs::path& directory,
                                        const std::vector<CompilerConfig>& configs);

} // namespace shakedown
