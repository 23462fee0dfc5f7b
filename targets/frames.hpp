// How a program on a machine with no operating system gets its input and reports its result. runtime/bare.c has the
// other end, and the format.

#pragma once

#include "support/process_runner.hpp"

namespace shakedown {

/// What came back from a run.
struct Reply {
  enum class Kind : std::uint8_t {
    whole,   ///< `finished` is the program's result
    cut_off, ///< it began, and then fell silent or began again; `finished` has the output so far
    garbled, ///< the line lost or changed something
    absent,  ///< it never began
  };
  Kind kind = Kind::absent;
  ProcessResult finished{};
};

/// C text that makes room in flash for an input of that size.
std::string input_space(std::size_t bytes);
/// The ELF file with `input` in that room, and marked as the run with that number. On an emulator the number is 0.
std::string image_for_run(std::string elf, std::string_view input, std::uint16_t run);
/// Reads that run's frames. Anything between frames is ignored.
Reply read_frames(std::string_view line, std::uint16_t run);

} // namespace shakedown
