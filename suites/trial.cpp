#include "suites/trial.hpp"

#include "oracles/program_oracle.hpp"
#include "program/printer.hpp"
#include "suites/dejagnu/tcl.hpp"
#include "support/strings.hpp"

#include <boost/algorithm/string.hpp>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MD5.h>

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

/// As in Automake and Meson.
constexpr int skip_status = 77;
constexpr double step_seconds = 300, max_run_seconds = 86400;

std::string first_line(const std::string& text) { return text.substr(0, std::min<std::size_t>(text.find('\n'), 300)); }

std::string first_difference(const std::string& expected, const std::string& seen) {
  const auto at = std::ranges::mismatch(expected, seen).in1 - expected.begin();
  const std::size_t start = at == 0 ? 0 : expected.rfind('\n', static_cast<std::size_t>(at) - 1) + 1;
  const auto line = [&](const std::string& text) {
    return start >= text.size()
               ? "the end"
               : c_string(text.substr(start, std::min<std::size_t>(text.find('\n', start) - start, 99) + 1));
  };
  return std::format("line {} of its output is {}, not {}",
                     std::count(expected.begin(), expected.begin() + at, '\n') + 1, line(seen), line(expected));
}

/// LLVM's suite keeps only the hash of a long output.
bool is_hash_of(const std::string& reference, const std::string& output) {
  return reference.size() <= 33 &&
         boost::trim_copy(reference) == llvm::MD5::hash(llvm::arrayRefFromStringRef(output)).digest().str();
}

/// LLVM's suite may have one for each byte order.
std::string read_reference(const Test& test, const CompilerConfig& config) {
  const std::string variant = test.reference + (config.model.big_endian ? ".big-endian" : ".little-endian");
  return read_text(fs::exists(variant) ? variant : test.reference);
}

std::string ending(const ProcessResult& finished) {
  const std::string said = first_line(boost::trim_copy(finished.err + finished.out));
  return (finished.end == ProcessResult::End::timed_out ? "it does not finish"
                                                        : std::format("status {}", finished.code)) +
         (said.empty() ? "" : ": " + said);
}

} // namespace

TestAttempt::TestAttempt(Checker& checker, CompilerConfig config, const Test& test, const Directives& directives,
                         fs::path suite, double compile_seconds)
    : checker_(checker), config_(std::move(config)), flags_(config_.flags), test_(test), spec_(*test.spec),
      directives_(directives), sources_(test.sources + directives.sources),
      stage_(spec_.stage.value_or(spec_.rejects ? Stage::compile : directives.stage.value_or(Stage::run))),
      values_{{"suite", std::move(suite)}, {"here", fs::path(test.sources[0]).parent_path()}} {
  std::erase_if(sources_, is_header);
  // The sources are compiled where they lie, so that they find what they include.
  subject_ = {.files = standard_headers(*config_.target),
              .linkage = stage_ == Stage::compile ? Linkage::none : Linkage::hosted,
              .compile_seconds = compile_seconds * directives.time_factor,
              .warnings = true,
              .objects = sources_,
              .merges_errors = !test.reference.empty()};
}

std::string TestAttempt::filled(const std::string& text, bool quoted) const {
  std::string result;
  std::size_t done = 0;
  for (std::size_t open = 0; (open = text.find('{', open)) != std::string::npos; ++open) {
    const std::string rest = text.substr(open + 1, 100), name = rest.substr(0, rest.find('}'));
    const auto value = values_.find(name);
    if (value == values_.end() || open + name.size() + 1 == text.size())
      continue;
    result += text.substr(done, open - done) + (quoted ? shell_quote(value->second) : value->second);
    done = open + name.size() + 2;
  }
  return result + text.substr(done);
}

std::vector<std::string> TestAttempt::filled(const Arguments& words) const {
  std::vector<std::string> result;
  for (const std::string& word : words) {
    std::vector<std::string> items{filled(word)};
    if (std::ranges::any_of(spec_.inputs.parameters, [&](const Parameter& parameter) {
          return parameter.list && word == "{" + parameter.name + "}";
        }))
      std::erase(boost::split(items, filled(word), boost::is_any_of(" ")), "");
    std::ranges::move(items, std::back_inserter(result));
  }
  return result;
}

void TestAttempt::fill_in(const Input& input) {
  double seconds = spec_.timeout * directives_.time_factor;
  for (std::size_t at = 0; at < input.size(); ++at) {
    const Parameter& parameter = spec_.inputs.parameters[at];
    values_[parameter.name] = input[at];
    if (const auto each = spec_.timeout_per.find(parameter.name); each != spec_.timeout_per.end())
      seconds += each->second * size_of(parameter, input[at]);
  }
  subject_.run_seconds = std::min(seconds, max_run_seconds);
  subject_.arguments = filled(spec_.arguments);
  subject_.input = filled(spec_.input);
  if (Arguments flags = filled(flags_); flags != config_.flags) {
    config_.flags = std::move(flags);
    binary_.reset();
  }
}

std::optional<std::string> TestAttempt::expected_output() const {
  if (spec_.output)
    return filled(*spec_.output);
  return spec_.output_file.empty() ? std::nullopt : std::optional(read_text(spec_.output_file));
}

std::optional<std::string> TestAttempt::fingerprint(const Input& input) {
  fill_in(input);
  if (spec_.has_commands() || spec_.agree || config_.target->devices || spec_.repeat > 1 ||
      std::ranges::any_of(subject_.arguments,
                          [](const std::string& word) { return word.find('/') != std::string::npos; }))
    return std::nullopt;
  return join_words(config_.flags + subject_.arguments +
                    Arguments{subject_.input, std::to_string(subject_.run_seconds), std::to_string(spec_.exit_status),
                              std::to_string(static_cast<int>(stage_)), expected_output().value_or("\1"),
                              spec_.output_matches.value_or("\1"), spec_.rejects.value_or("\1"),
                              test_.reference.empty() ? "\1" : read_reference(test_, config_)});
}

ProcessResult TestAttempt::run_step(const std::string& command, std::string_view input, bool always) {
  if (command.empty())
    return {};
  values_["binary"] = binary_ ? binary_->path() : "";
  return checker_.process_runner().run({.words = {"sh", "-c", filled(command, true)},
                                        .directory = directory_->path(),
                                        .input = input,
                                        .seconds = step_seconds,
                                        .limit_memory = false,
                                        .is_users = true,
                                        .despite_interrupt = always});
}

TestResult TestAttempt::failure(std::string detail) const {
  const bool has_run = binary_ && binary_->outcome.verdict == Verdict::pass && stage_ == Stage::run;
  return {.status = outcome_.verdict == Verdict::not_run ? Status::not_run : Status::failed,
          .detail = std::move(detail),
          .log = std::format(
              "$ {}\n{}{}", join_words(build_command(config_, subject_, {})),
              has_run ? "$ " + join_words(config_.runner() + Arguments{"./a.out"} + subject_.arguments) + "\n" : "",
              boost::trim_copy(excerpt(outcome_.seen.output, 20) + "\n" + excerpt(outcome_.errors, 20)))};
}

TestResult TestAttempt::judge_build() const {
  const bool is_refused = outcome_.verdict == Verdict::rejects_valid || outcome_.verdict == Verdict::link_failure;
  const bool must_refuse = spec_.rejects || directives_.expects_error();
  if (outcome_.verdict != Verdict::pass && !(is_refused && must_refuse))
    return failure(outcome_.verdict == Verdict::not_run ? outcome_.detail : outcome_.describe());
  if (must_refuse && !is_refused)
    return failure("accepts-invalid: it compiles");
  // The name of a file is no diagnostic, and nor is the source that the compiler quotes.
  std::vector<std::string> lines;
  boost::split(lines, spec_.rejects ? boost::erase_all_copy(outcome_.errors, sources_[0]) : "", boost::is_any_of("\n"));
  std::erase_if(lines, [](const std::string& line) { return line.starts_with(' '); });
  if (spec_.rejects && count_matches(*spec_.rejects, join(lines, "\n")) == 0)
    return failure(std::format("it is rejected, but no message matches '{}'", *spec_.rejects));
  const std::string complaint = directives_.complaint(config_, outcome_.errors, binary_->directory.path());
  return complaint.empty() ? TestResult{} : failure(complaint);
}

TestResult TestAttempt::judge_run(const std::optional<std::string>& expected) {
  const Expected& seen = outcome_.seen;
  if (directives_.should_fail && (outcome_.verdict == Verdict::run_crash || seen.exit_status != 0))
    return {};
  if (outcome_.verdict != Verdict::pass)
    return failure(outcome_.verdict == Verdict::not_run ? outcome_.detail : outcome_.describe());
  const auto wrong = [&](const std::string& detail) {
    outcome_.verdict = Verdict::wrong_code;
    return failure(detail);
  };
  const std::string output = boost::replace_all_copy(seen.output, "\r\n", "\n");
  if (directives_.should_fail)
    return failure("it should fail, but exits with 0");
  if (!test_.reference.empty()) {
    const std::string reference = read_reference(test_, config_),
                      whole = std::format("{}exit {}\n", output, seen.exit_status);
    const bool is_right =
        boost::trim_right_copy(reference) == boost::trim_right_copy(whole) || is_hash_of(reference, whole);
    return is_right ? TestResult{} : wrong(first_difference(reference, whole));
  }
  if (seen.exit_status == skip_status && spec_.exit_status != skip_status) {
    const std::string said = boost::trim_copy(output);
    return {.status = Status::skipped,
            .detail = said.empty() ? "it exits with 77" : first_line(said.substr(said.rfind('\n') + 1))};
  }
  if (seen.exit_status != spec_.exit_status)
    return wrong(seen.exit_status == abort_status
                     ? "it aborts"
                     : std::format("it exits with {}, not {}", seen.exit_status, spec_.exit_status));
  if (expected && *expected != output && *expected != seen.output)
    return wrong(first_difference(*expected, output));
  if (spec_.output_matches && count_matches(*spec_.output_matches, output) == 0)
    return wrong(std::format("its output does not match '{}'", *spec_.output_matches));
  if (!directives_.output.empty() && count_matches(directives_.output, output + outcome_.errors) == 0)
    return wrong(std::format("its output does not match {}", c_string(directives_.output)));
  if (const ProcessResult checked = run_step(spec_.checker, seen.output); !checked.succeeded())
    return wrong("the checker refuses it, with " + ending(checked));
  TestResult result;
  if (spec_.agree)
    result.observed = {{hash_bytes(output), outcome_.summary()}};
  return result;
}

TestResult TestAttempt::build_and_run() {
  if (const ProcessResult before = run_step(spec_.before); !before.succeeded())
    return {.status = Status::not_run, .detail = "the step before it failed, with " + ending(before)};
  double seconds = 0;
  // A step may have written a header.
  if (!binary_ || !spec_.before.empty()) {
    binary_ = checker_.build(spec_.before.empty() ? config_ : config_.with_more({"-I" + directory_->path().string()}),
                             subject_);
    seconds = binary_->outcome.compile_seconds;
  }
  outcome_ = binary_->outcome;
  TestResult result = judge_build();
  if (result.status == Status::passed && stage_ == Stage::run && outcome_.verdict == Verdict::pass) {
    const std::optional<std::string> expected = expected_output();
    subject_.hope = Expected{expected.value_or(""), spec_.exit_status};
    outcome_ = checker_.run(config_, *binary_, subject_);
    seconds += outcome_.run_seconds;
    result = judge_run(expected);
  }
  result.seconds = seconds;
  return result;
}

TestResult TestAttempt::attempt(const Input& input) {
  fill_in(input);
  outcome_ = {};
  if (spec_.has_commands())
    subject_.directory = (directory_ = checker_.process_runner().make_temp_directory())->path();
  TestResult result;
  try {
    result = build_and_run();
  } catch (...) {
    run_step(spec_.after, {}, true);
    throw;
  }
  if (const ProcessResult after = run_step(spec_.after, {}, true);
      !after.succeeded() && result.status == Status::passed)
    return {.status = Status::not_run, .detail = "the step after it failed, with " + ending(after)};
  return result;
}

std::optional<Suspect> TestAttempt::suspect() const {
  const bool is_refusal = outcome_.verdict == Verdict::rejects_valid || outcome_.verdict == Verdict::link_failure;
  const bool is_strict = std::ranges::any_of(
      config_.flags, [](const std::string& flag) { return starts_with_any(flag, {"-Werror", "-pedantic-errors"}); });
  if (!spec_.before.empty() || directives_.should_fail ||
      (!is_failure(outcome_.verdict) && !spec_.agree && outcome_.seen.exit_status != skip_status) ||
      (is_refusal && (spec_.rejects || directives_.expects_error() || is_strict)))
    return std::nullopt;
  Suspect suspect{is_failure(outcome_.verdict) ? outcome_.verdict : Verdict::wrong_code,
                  outcome_.detail,
                  {},
                  config_.flags,
                  subject_.arguments,
                  subject_.input,
                  test_.reference.empty() ? spec_.exit_status : -1};
  std::erase_if(suspect.flags, [](const std::string& flag) { return flag == "-S" || flag.starts_with("-save-temps"); });
  for (const fs::path source : sources_) {
    std::vector<SourceFile> files{{source.filename(), read_text(source)}};
    if (includes_own_headers(files) ||
        std::ranges::any_of(config_.flags, [](const std::string& flag) { return flag.starts_with("-I"); })) {
      auto expanded = preprocess(checker_, config_.with_more({"-iquote", source.parent_path()}), files, false);
      if (!expanded)
        return std::nullopt;
      files = std::move(*expanded);
    }
    if (std::ranges::count(suspect.files, files[0].name, &SourceFile::name) > 0)
      files[0].name = std::to_string(suspect.files.size()) + files[0].name;
    suspect.files.push_back({files[0].name, files[0].text + "\n"});
  }
  return suspect;
}

} // namespace shakedown
