#pragma once

#include "oracles/check.hpp"

namespace shakedown {

/// Something to build and run under two configs; docs/bench.md explains the three kinds.
struct Workload {
  enum class Kind : std::uint8_t {
    driven,   ///< sources that give our driver what workload.h declares
    program,  ///< sources with a `main`
    commands, ///< a user's own shell commands
  };
  std::string name;
  Kind kind = Kind::driven;
  std::vector<SourceFile> files{};
  fs::path directory{}; ///< of a user's
  std::string build{}, link{}, run{};
  bool is_google_benchmark = false;
};

/// Each name is one of ours, "generated", "generated:SEED", or a user's C, C++ or TOML file. With none, all of ours.
/// Generated cases suit both configs. Throws `Error`.
std::vector<Workload> load_workloads(const std::vector<std::string>& names, const std::vector<CompilerConfig>& configs);
/// One that does nothing, to tell what the driver itself costs.
Workload idle_workload();

/// The files of `corpus/workloads/`, by name.
const std::map<std::string_view, std::string_view>& workload_files();

} // namespace shakedown
