#include "oracles/feedback.hpp"

#include <algorithm>
#include <bit>
#include <cctype>
#include <sstream>
#include <utility>

namespace shakedown {
namespace {

using Found = std::map<std::uint64_t, Traits>;

/// The traits of the case that the function at the start of `name` belongs to, as in "c12_f1"; else null.
Traits* owner(Found& found, std::string_view name) {
  return name.size() > 2 && name[0] == 'c' && std::isdigit(name[1]) != 0 ? &found[std::strtoull(&name[1], nullptr, 10)]
                                                                         : nullptr;
}

std::uint64_t hash_without_digits(std::string text, std::uint64_t seed) {
  std::erase_if(text, [](char letter) { return std::isdigit(letter) != 0; });
  return hash_bytes(text, seed);
}

/// GCC's lines read: 35 ccp "Statements deleted" "c12_f1" 3
void read_statistics(std::istream& lines, Found& found) {
  for (std::string line; std::getline(lines, line);) {
    const std::size_t end = line.rfind("\" "), start = line.rfind(" \"", end - 1);
    if (Traits* traits =
            end != std::string::npos && start != std::string::npos ? owner(found, line.substr(start + 2)) : nullptr)
      traits->push_back(
          hash_without_digits(line.substr(0, start), std::bit_width(std::strtoull(&line[end + 1], nullptr, 10))));
  }
}

/// Clang's records are YAML, each with its pass, its name and its function, in that order.
void read_remarks(std::istream& lines, Found& found) {
  std::string remark;
  for (std::string key, value; lines >> key && std::getline(lines >> std::ws, value);)
    if (key == "---")
      remark = value;
    else if (key == "Pass:" || key == "Name:")
      remark += value;
    else if (Traits* traits = key == "Function:" ? owner(found, value) : nullptr)
      traits->push_back(hash_bytes(remark));
}

void read_instructions(std::istream& lines, Found& found) {
  Traits* traits = nullptr;
  std::uint64_t previous = 0;
  for (std::string line; std::getline(lines, line);)
    if (line.ends_with(">:")) {
      traits = owner(found, line.substr(line.find('<') + 1));
    } else if (const std::size_t tab = line.find('\t'); traits != nullptr && tab != std::string::npos) {
      const std::uint64_t mnemonic = hash_bytes(line.substr(tab + 1, line.find_first_of(" \t", tab + 1) - tab - 1));
      traits->push_back(mnemonic + 3 * std::exchange(previous, mnemonic));
    }
}

} // namespace

CompilerConfig with_feedback(const CompilerConfig& config) {
  CompilerConfig asked = config;
  if (config.family == Family::gcc)
    asked.flags.emplace_back("-fdump-statistics=feedback");
  if (config.family == Family::clang)
    asked.flags =
        asked.flags + Arguments{"-foptimization-record-file=feedback",
                                "-foptimization-record-passes=^(inline|gvn|licm|loop-|slp-|memcpyopt|tailcall|dse)"};
  return asked;
}

std::map<std::uint64_t, Traits> read_feedback(ProcessRunner& process_runner, const CompilerConfig& config,
                                              const Binary& binary) {
  Found found;
  std::istringstream report(fs::exists(binary.directory / "feedback") ? read_file(binary.directory / "feedback") : "");
  config.family == Family::gcc ? read_statistics(report, found) : read_remarks(report, found);
  std::istringstream code(
      process_runner.ask({config.target->tool("objdump"), "-d", "--no-show-raw-insn", binary.path()}).out);
  read_instructions(code, found);
  const std::uint64_t compiler = hash_bytes(config.target->name + join_words(config.compiler));
  for (auto& [number, traits] : found) {
    for (std::uint64_t& trait : traits)
      trait ^= compiler;
    std::ranges::sort(traits);
    traits.erase(std::unique(traits.begin(), traits.end()), traits.end());
  }
  return found;
}

} // namespace shakedown
