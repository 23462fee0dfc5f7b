// When a program crashes, simavr 1.6 to 1.8 start a GDB server on 0.0.0.0:1234, and no option prevents that. Network
// namespaces need privileges that containers often lack, and a repro script cannot install a seccomp filter. So simavr
// gets one file descriptor beyond the standard three. It uses that to load its libraries and the image, and then keeps
// it for an empty VCD input file. Its socket() then fails with EMFILE, and it exits.

#include "targets/simavr.hpp"

#include "support/files.hpp"

#include <algorithm>

namespace shakedown {

std::vector<std::string> disable_simavr_gdb_server(Arguments runner) {
  const auto program = std::ranges::find_if(runner, [](const fs::path& word) {
    return word.filename() == "simavr" || word.filename() == "run_avr"; // its name in its own build tree
  });
  if (program != runner.end())
    runner.insert(program, {"sh", "-c", R"(exec 3<&- && ulimit -n 4 && exec "$0" --input /dev/null "$@")"});
  return runner;
}

} // namespace shakedown
