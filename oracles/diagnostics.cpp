#include "oracles/diagnostics.hpp"

#include "support/strings.hpp"

#include <boost/algorithm/string.hpp>

#include <csignal>
#include <cstring>
#include <format>
#include <regex>

namespace shakedown {
namespace {

bool mentions(std::string_view text, std::initializer_list<std::string_view> phrases) {
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return text.find(phrase) != std::string::npos; });
}

/// The rest of the first line that holds `phrase`.
std::string after(std::string_view text, std::string_view phrase) {
  const std::size_t at = text.find(phrase);
  if (at == std::string::npos)
    return "";
  text = text.substr(at + phrase.size(), 300);
  return boost::trim_copy(std::string(text.substr(0, text.find('\n'))));
}

std::string generalised(const std::string& message) {
  static const std::regex varying(R"(['`][^']*'|0x[0-9a-f]+|\b[ct]?\d+\b|\bc\d+_\w+|\.L\w+)");
  return std::regex_replace(message, varying, "_");
}

constexpr const char* gcc_hidden_crash = "confused by earlier errors, bailing out";

template <class Predicate>
std::string remove_lines_if(const std::string& text, const Predicate& predicate) {
  std::vector<std::string> lines;
  boost::split(lines, text, boost::is_any_of("\n"));
  std::erase_if(lines, predicate);
  return join(lines, "\n");
}

/// Without the source that the compiler quotes, which is indented.
std::string remove_quoted_source(const std::string& errors) {
  return remove_lines_if(errors,
                         [](const std::string& line) { return line.starts_with(' ') || line.starts_with('\t'); });
}

/// The lines that are about the compiler's process. Those about the program hold its names, which may be any words: a
/// diagnostic's context and text, and Clang's stack dump.
std::string remove_program_context(const std::string& errors) {
  static const std::regex context(
      R"(^(\d+\.\t|#?\d+ +0x|In |.*?: (In|At) |.*?:\d+:(\d+:)? +(?!fatal error|internal compiler error)))");
  return remove_lines_if(remove_quoted_source(errors),
                         [](const std::string& line) { return std::regex_search(line.substr(0, 1000), context); });
}

std::string gcc_site(std::string_view errors) {
  static const std::regex place(R"(^(in .*, at )(?:.*/)?([^/]+)\.\w+:\d+$)");
  const std::string message = after(errors, "internal compiler error: ");
  if (std::regex_match(message, place) && !mentions(message, {"in extract_"}))
    return std::regex_replace(message, place, "$1$2");
  // Many faults end in a segmentation fault, a verifier or an unknown instruction. The pass tells them apart.
  const std::string pass = after(errors, " pass: ");
  const std::string complaint = mentions(message, {"verify"}) ? generalised(after(errors, ": error: ")) : "";
  return generalised(std::regex_replace(message, place, "$1$2")) + (complaint.empty() ? "" : " (" + complaint + ")") +
         (pass.empty() ? "" : " during " + pass);
}

std::string clang_site(const std::string& errors) {
  for (const char* phrase : {"Assertion `", "UNREACHABLE executed"})
    if (const std::string message = after(errors, phrase); !message.empty())
      return message;
  for (const char* phrase : {"error in backend: ", "LLVM ERROR: "})
    if (const std::string message = after(errors, phrase); !message.empty())
      return generalised(message.substr(0, message.find(',')));
  static const std::regex frame(R"(^\s*#?\d+\s.*?0x[0-9a-f]+ ((?:llvm|clang)::[\w:~]+))");
  std::vector<std::string> lines, frames;
  boost::split(lines, errors, boost::is_any_of("\n"));
  for (const std::string& line : lines) {
    std::smatch match;
    if (const std::string start = line.substr(0, 300); frames.size() < 2 && std::regex_search(start, match, frame) &&
                                                       !mentions(start, {"llvm::sys::", "CrashRecoveryContext"}))
      frames.push_back(match[1]);
  }
  if (!frames.empty())
    return std::format("in {}", join(frames, " from "));
  const std::string pass = after(errors.substr(std::min(errors.rfind("Running pass"), errors.size())), "Running pass ");
  return pass.substr(0, pass.find(" on "));
}

} // namespace

std::string signal_name(int signal) {
  const char* name = sigabbrev_np(signal);
  return name != nullptr ? std::format("SIG{}", name) : std::format("signal {}", signal);
}

Outcome judge_compiler(const ProcessResult& finished) {
  const std::string& errors = finished.err;
  const auto outcome = [&](Verdict verdict, std::string detail) {
    return Outcome{
        .verdict = verdict, .detail = std::move(detail), .errors = errors, .compile_seconds = finished.cpu_seconds};
  };
  if (finished.succeeded())
    return outcome(Verdict::pass, "");
  if (finished.end == ProcessResult::End::timed_out)
    return outcome(Verdict::compiler_hang, "it does not finish");
  if (finished.end == ProcessResult::End::flooded)
    return outcome(Verdict::compiler_hang, "it floods its output");
  const int signal = finished.end == ProcessResult::End::signalled ? finished.code : std::max(finished.code - 128, 0);
  if (finished.end == ProcessResult::End::not_started || finished.code == 126 || finished.code == 127)
    return outcome(Verdict::not_run, excerpt(errors, 1));
  const std::string said = remove_quoted_source(errors), about_process = remove_program_context(errors);
  for (const char* cause :
       {"No space left on device", "Disk quota exceeded", "File size limit exceeded", "File too large", "out of memory",
        "memory exhausted", "Cannot allocate memory", "an instance of 'std::bad_alloc'", "Killed signal",
        "command: Killed", "Resource temporarily unavailable", "Text file busy", "cannot execute", "Permission denied",
        "error while loading shared libraries", "icense ", "icence "})
    if (mentions(about_process, {cause}))
      return outcome(Verdict::not_run,
                     std::string("the compiler's environment failed: ") + (cause[0] == 'i' ? "no licence" : cause));
  if (mentions(said, {"will not fit in region", "' overflowed by ", "is not within region"}))
    return outcome(Verdict::not_run, "the program does not fit the target's memory");
  if (const std::string apology = after(said, "sorry, unimplemented: ");
      !apology.empty() && !mentions(said, {"internal compiler error"}))
    return outcome(Verdict::not_run, "the compiler does not implement " + generalised(apology));
  if (signal == SIGKILL || signal == SIGTERM)
    return outcome(Verdict::not_run, "the compiler was killed by " + signal_name(signal));

  if (mentions(said, {"internal compiler error: "}))
    return outcome(Verdict::compiler_crash, gcc_site(said));
  // After an error, a release build of GCC prints this in place of the crash site.
  if (mentions(said, {gcc_hidden_crash}))
    return outcome(Verdict::compiler_crash, gcc_hidden_crash);
  if (mentions(said, {"PLEASE submit a bug report", "frontend command failed", "LLVM ERROR: ", "error in backend: "})) {
    const std::string site = clang_site(errors);
    return outcome(Verdict::compiler_crash, site.empty() ? "at an unknown place" : site);
  }
  if (signal > 0 && signal < NSIG)
    return outcome(Verdict::compiler_crash, signal_name(signal));
  if (mentions(errors, {"ld returned", "linker command failed", "ld command failed", "ld terminated"}))
    return outcome(Verdict::link_failure,
                   mentions(errors, {"undefined reference to "})
                       ? "undefined reference to " + std::regex_replace(after(errors, "undefined reference to "),
                                                                        std::regex(R"(c\d+_\w+)"), "_")
                       : generalised(after(errors, ": ")));
  const std::string message = after(errors, "rror: ");
  return outcome(Verdict::rejects_valid,
                 message.empty() ? std::format("exit status {}", finished.code) : generalised(message));
}

std::string find_undefined_symbol(const Outcome& outcome) {
  static const std::regex reference(R"(undefined (?:reference to [`']|symbol: )(\w{1,200}))");
  std::smatch match;
  return outcome.verdict == Verdict::link_failure && std::regex_search(outcome.errors, match, reference) ? match.str(1)
                                                                                                         : "";
}

std::string failure_marker(const Outcome& outcome) {
  // The longest run of the detail that stands in the messages as it is.
  std::vector<std::string> parts;
  boost::split(parts, outcome.detail, boost::is_any_of("_(),"));
  std::string best;
  for (const std::string& part : parts)
    if (const std::string text = boost::trim_copy(part);
        text.size() > std::max<std::size_t>(best.size(), 7) && mentions(outcome.errors, {text}))
      best = text;
  return mentions(outcome.errors, {outcome.detail}) ? outcome.detail : best;
}

} // namespace shakedown
