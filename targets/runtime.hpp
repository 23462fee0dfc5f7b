#pragma once

#include "targets/target.hpp"

namespace shakedown {

struct SourceFile {
  std::string name, text;
};

/// The target's freestanding runtime: C, assembly and a linker script.
std::vector<SourceFile> runtime_sources(const Target& target);
/// The arguments that compile those, and those that link a program with them once they are compiled in `directory`.
Arguments runtime_compile_arguments(const Target& target);
Arguments runtime_link_arguments(const Target& target, const std::string& directory);
/// Standard headers for a target that has no C library; none for any other. They go beside the program.
std::vector<SourceFile> standard_headers(const Target& target);

} // namespace shakedown
