#include "generators/tapes.hpp"

#include "generators/random_source.hpp"

#include <array>
#include <iostream>
#include <unistd.h>

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names
extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* data, std::size_t size, std::size_t max_size);
extern "C" int LLVMFuzzerRunDriver(int* count, char*** arguments, int (*test)(const std::uint8_t*, std::size_t));
// NOLINTEND(readability-identifier-naming)

namespace shakedown {
namespace {

/// Reads tapes of `max_tape_bytes` each, and writes their mutants in the same form.
int mutate_input(const std::uint8_t* /*data*/, std::size_t /*size*/) {
  std::string tape(max_tape_bytes, '\0');
  for (unsigned number = 0; std::cin.read(tape.data(), max_tape_bytes); ++number) {
    // A change makes the rest of the tape mean something else, so the place of the first decides how like its parent a
    // mutant is.
    const std::size_t kept = std::array<std::size_t, 4>{0, 64, 128, 256}.at(number % 4), window = 96;
    for (unsigned rounds = 0; rounds <= number % 3; ++rounds)
      LLVMFuzzerMutate(reinterpret_cast<std::uint8_t*>(tape.data() + kept), window, window);
    std::cout << tape;
  }
  std::cout.flush();
  _exit(0);
}

} // namespace

std::vector<std::string> mutate_tapes(ProcessRunner& process_runner, const std::vector<std::string>& tapes,
                                      std::uint64_t seed) {
  std::string input = std::to_string(seed % INT32_MAX + 1) + "\n";
  for (std::string tape : tapes)
    input += tape.append(max_tape_bytes - tape.size(), '\x55');
  const TempDirectory directory = process_runner.make_temp_directory();
  const ProcessResult finished = process_runner.run({.words = {"/proc/self/exe", std::string(tape_command)},
                                                     .directory = directory.path(),
                                                     .input = input,
                                                     .limit_memory = false});
  if (finished.out.size() != tapes.size() * max_tape_bytes)
    throw Error("libFuzzer's mutator failed:\n" + excerpt(finished.err));
  std::vector<std::string> mutants;
  for (std::size_t at = 0; at < finished.out.size(); at += max_tape_bytes)
    mutants.push_back(finished.out.substr(at, max_tape_bytes));
  return mutants;
}

void serve_tapes() {
  std::string seed;
  std::getline(std::cin, seed);
  std::array<std::string, 3> words{"shakedown", "-seed=" + seed, "-rss_limit_mb=0"};
  std::array<char*, 4> pointers{words[0].data(), words[1].data(), words[2].data(), nullptr};
  int count = words.size();
  char** arguments = pointers.data();
  _exit(LLVMFuzzerRunDriver(&count, &arguments, mutate_input));
}

} // namespace shakedown
