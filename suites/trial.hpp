#pragma once

#include "suites/dejagnu/directives.hpp"
#include "suites/result.hpp"

namespace shakedown {

/// What a test's build and runs do, and how they are judged. One trial is one test under one config.
class TestAttempt {
public:
  /// `config` has the flags of the test, whose names in braces are still to be filled in.
  TestAttempt(Checker& checker, CompilerConfig config, const Test& test, const Directives& directives, fs::path suite,
              double compile_seconds);

  /// Builds if need be, and runs on that input, between the test's steps. The result has no test and no config.
  TestResult attempt(const Input& input);
  /// Makes the next attempt build afresh.
  void forget_binary() { binary_.reset(); }
  /// The latest attempt as a program for the judge, unless the test has more to it than one.
  std::optional<Suspect> suspect() const;

  /// Puts the input's values in place of their names, in the flags too.
  void fill_in(const Input& input);
  const std::vector<std::string>& sources() const { return sources_; }
  const Arguments& flags() const { return config_.flags; }
  const std::string& get_output() const { return outcome_.seen.output; }
  /// All that decides an attempt's result, apart from the config and the sources. Empty if commands have a part in it.
  std::optional<std::string> fingerprint(const Input& input);

private:
  std::string filled(const std::string& text, bool quoted = false) const;
  std::vector<std::string> filled(const Arguments& words) const;
  std::optional<std::string> expected_output() const;

  ProcessResult run_step(const std::string& command, std::string_view input = {}, bool always = false);
  TestResult build_and_run();
  TestResult judge_build() const;
  TestResult judge_run(const std::optional<std::string>& expected);
  TestResult failure(std::string detail) const;

  Checker& checker_;
  CompilerConfig config_;
  Arguments flags_; ///< as written
  const Test& test_;
  const Spec& spec_;
  const Directives& directives_;
  std::vector<std::string> sources_;
  Stage stage_;
  std::map<std::string, std::string> values_; ///< of the names in braces
  Subject subject_;
  std::optional<TempDirectory> directory_; ///< if it has steps
  std::optional<Binary> binary_;
  Outcome outcome_;
};

} // namespace shakedown
