#include "oracles/trap_instruction.hpp"

#include <algorithm>
#include <format>
#include <regex>

namespace shakedown {

bool is_trap(ProcessRunner& process_runner, const Target& target, Command command) {
  const auto binary = std::ranges::find(command.words, "a.out", [](const fs::path& word) { return word.filename(); });
  if (!fs::path(command.words[0]).filename().string().starts_with("qemu-") || binary == command.words.end())
    return false;
  const fs::path binary_path = *binary;
  const TempDirectory directory = process_runner.make_temp_directory();
  command.words.insert_range(command.words.begin() + 1, Arguments{"-strace", "-D", directory / "trace"});
  process_runner.run(command);

  const std::string trace = fs::exists(directory / "trace") ? read_file(directory / "trace") : "";
  const std::string signal = trace.substr(std::min(trace.rfind("--- SIGILL"), trace.size()), 200);
  static const std::regex address_field("si_addr ?= ?0x([0-9a-f]{1,16})");
  std::smatch match;
  if (!std::regex_search(signal, match, address_field))
    return false;
  const std::uint64_t address = std::stoull(match[1], nullptr, 16);
  const ProcessResult listing =
      process_runner.ask({target.tool("objdump"), "-d", std::format("--start-address={}", address),
                          std::format("--stop-address={}", address + 4), binary_path});
  if (!listing.succeeded())
    return false;
  static const std::regex instruction(R"(\n *[0-9a-f]+:\t(.*))");
  // On s390, compilers trap by a jump into the middle of an instruction, whose second half is 0x0001.
  static const std::regex trap(R"(\t(ud[012]|udf|(c\.)?unimp)\b|^00 01 )");
  return !std::regex_search(listing.out, match, instruction) || std::regex_search(match.str(1), trap);
}

} // namespace shakedown
