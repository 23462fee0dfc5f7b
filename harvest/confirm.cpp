#include "harvest/confirm.hpp"

#include "harvest/doubles.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <format>
#include <span>
#include <sstream>

namespace shakedown::harvest {
namespace {

constexpr int skipped = 77;
using Candidates = std::span<Candidate* const>;

std::string program_for(const Subject& subject, Candidates candidates) {
  std::string text = including(subject.macros, subject.files) + "#include \"sd_test.h\"\n" +
                     doubles_for_tests(subject.unit) + "void sd_returned(void);\n";
  std::string table;
  for (std::size_t at = 0; at < candidates.size(); ++at) {
    const Candidate& candidate = *candidates[at];
    if (at == 0 || candidates[at - 1]->function != candidate.function)
      text += opaque_pointer(*candidate.function);
    text += std::format("__attribute__((no_sanitize(\"address\", \"undefined\"))) static int sd_candidate_{}(void) {{\n"
                        "sd_begin(\"{}\");\n{}\nsd_returned();\n{}\nreturn sd_failures;\n}}\n",
                        at, candidate.test.id, join(candidate.test.setup, "\n"), join(candidate.test.checks, "\n"));
    table += std::format("sd_candidate_{}, ", at);
  }
  return text + std::format("int (*const sd_candidates[])(void) = {{{}0}};\n", table);
}

/// What a sanitizer says is wrong, or nothing.
std::string sanitizer_finding(const std::string& output) {
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t error = line.find(": runtime error: "); error != std::string::npos)
      return line.substr(line.rfind('/', error) + 1);
    const std::size_t at = line.find("Sanitizer: ");
    if (at != std::string::npos && line.starts_with("SUMMARY: "))
      return line.substr(9, line.find(' ', at + 11) - 9);
  }
  return "";
}

class Confirmation {
public:
  Confirmation(const SearchRuntime& search_runtime, const Subject& subject)
      : search_runtime_(search_runtime), subject_(subject) {}

  double seconds = 0;

  /// If the candidates do not build together, finds the functions to blame.
  void run(const Arguments& compiler, Candidates candidates) {
    const TempDirectory directory = search_runtime_.process_runner.make_temp_directory();
    const std::string error = build(compiler, directory, candidates);
    if (error.empty())
      return judge(compiler, directory, candidates);
    const auto differs = [&](const Candidate* other) {
      return other->function != candidates[candidates.size() / 2]->function;
    };
    auto split = std::find_if(candidates.begin() + std::ssize(candidates) / 2, candidates.end(), differs);
    if (split == candidates.end())
      split = std::ranges::find_if_not(candidates, differs);
    if (split == candidates.begin() || !build(compiler, directory, {}).empty()) {
      for (Candidate* candidate : candidates)
        candidate->objection = std::format("{} does not build the test: {}", compiler[0], error);
      return;
    }
    run(compiler, {candidates.begin(), split});
    run(compiler, {split, candidates.end()});
  }

private:
  ProcessResult execute(const Command& command) {
    ProcessResult finished = search_runtime_.process_runner.run(command);
    seconds += finished.cpu_seconds;
    return finished;
  }

  std::string build(const Arguments& compiler, const TempDirectory& directory, Candidates candidates) {
    write_file(directory / "test.c", program_for(subject_, candidates));
    const fs::path& runtime = search_runtime_.directory.path();
    std::vector<std::string> files{"test.c", runtime / "confirm.c"};
    if (std::ranges::any_of(candidates, [](const Candidate* candidate) { return candidate->test.needs_hardware; }))
      files.push_back(runtime / "sd_hardware.c");
    const ProcessResult finished =
        execute({.words = compiler + Arguments{"-O0", "-w", "-ffp-contract=off", "-I", runtime} + files +
                          subject_.flags + Arguments{"-lm"},
                 .directory = directory.path(),
                 .seconds = 600});
    return finished.succeeded() ? "" : first_error(finished.err);
  }

  void judge(const Arguments& compiler, const TempDirectory& directory, Candidates candidates) {
    const std::string output = execute({.words = {directory / "a.out"},
                                        .directory = directory.path(),
                                        .seconds = 60 + static_cast<double>(candidates.size()),
                                        .limit_memory = false,
                                        .merges_errors = true})
                                   .out;
    constexpr std::string_view mark = "\n@status ";
    std::size_t start = 0;
    for (Candidate* candidate : candidates) {
      const std::size_t end = output.find(mark, start);
      if (end == std::string::npos) {
        candidate->objection = std::format("the original did not run under {}: {}", join_words(compiler),
                                           excerpt(output.substr(start), 2));
        continue;
      }
      const int status = std::stoi(output.substr(end + mark.size(), 4));
      object(*candidate, compiler, status, output.substr(start, end - start));
      start = output.find('\n', end + 1) + 1;
    }
  }

  void object(Candidate& candidate, const Arguments& compiler, int status, std::string said) const {
    // A sanitizer may hold the registers' addresses, or the signals that a shared object needs.
    if (status == 0 || (status == skipped && compiler != search_runtime_.compilers.own))
      return;
    constexpr std::string_view mark = "@returned\n";
    const std::size_t returned = said.find(mark);
    const std::string finding = sanitizer_finding(said);
    if (returned != std::string::npos)
      said.erase(returned, mark.size());
    candidate.is_fault = !finding.empty() && returned == std::string::npos;
    candidate.objection = candidate.is_fault ? finding
                          : !finding.empty() ? "what it leaves behind cannot be checked: " + finding
                          : status == skipped
                              ? said.substr(0, said.find('\n'))
                              : std::format("the original, built by {}, does not agree with the copy: {}", compiler[0],
                                            said.empty() ? std::format("it ends with status {}", status)
                                                         : said.substr(0, said.find('\n')));
  }

  const SearchRuntime& search_runtime_;
  const Subject& subject_;
};

} // namespace

double confirm(const SearchRuntime& search_runtime, const Subject& subject, const std::vector<Candidate*>& candidates) {
  const Arguments clang = search_runtime.compilers.clang + Arguments{"-Wno-everything", "-fno-sanitize-recover=all"};
  Confirmation confirmation(search_runtime, subject);
  std::vector<Candidate*> left = candidates;
  for (const Arguments& compiler : {clang + Arguments{"-fsanitize=address,undefined", "-fno-sanitize=function"},
                                    clang + Arguments{"-fsanitize=memory"}, search_runtime.compilers.own}) {
    if (!left.empty())
      confirmation.run(compiler, left);
    std::erase_if(left, [](const Candidate* candidate) { return !candidate->objection.empty(); });
  }
  return confirmation.seconds;
}

} // namespace shakedown::harvest
