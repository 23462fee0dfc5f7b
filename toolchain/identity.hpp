#pragma once

// A compiler's identity: the contents of every file that runs when it compiles and links. `compiler_programs` and
// `compiler_hash` are declared in config.hpp.
//
// The files are the wrapper scripts, the driver behind them, its specs or configuration files, cc1, cc1plus, lto1, the
// assembler, the linker, plugins, and the shared libraries of all these. Paths, timestamps, launchers such as ccache
// and general-purpose libraries such as libc are not part of the hash, so one build has one hash on every machine.
//
// Both functions are thread-safe, and are memoised by file status: in the process for each compiler, and in
// $XDG_CACHE_HOME/shakedown/file-hashes for each large file.

#include "support/arguments.hpp"

namespace shakedown {

/// The subset of `flags` that selects which programs the driver runs, such as `-B` and `-fuse-ld`. Two configs with the
/// same compiler, target and subset have the same identity.
Arguments get_tool_selection_flags(const Arguments& flags);

} // namespace shakedown
