#pragma once

#include "suites/cache.hpp"
#include "suites/dejagnu/selectors.hpp"
#include "suites/result.hpp"
#include "suites/suite.hpp"

namespace shakedown {

class CompilerRegistry;

struct RunnerOptions {
  std::uint64_t seed = 0;
  std::vector<std::string> input{}; ///< NAME=VALUE words, in place of each test's own inputs
  double compile_timeout = 0;       ///< 0 for the default
  PassCache* cache = nullptr;
  bool allow_commands = true; ///< else a test with steps, a checker, or a flag that starts a program is not run
  /// Called before each run that has an input, from any thread.
  std::function<void(const Test&, const CompilerConfig&, const std::vector<std::string>& assignments)> trace{};
  CompilerRegistry* registry = nullptr; ///< if set, for `verify_data_model_skip`
};

/// The inputs that a test gets. Throws `Error`.
std::vector<Input> inputs_for(const Test& test, const RunnerOptions& options);

/// Runs written tests under one config. Thread-safe.
///
/// A test that fails is built and run again. If it then passes, it is flaky.
class TestRunner {
public:
  /// All of these must outlive it.
  TestRunner(Checker& checker, const CompilerConfig& config, const Suite& suite, const RunnerOptions& options)
      : checker_(checker), suite_(suite), options_(options), selectors_(checker, config) {}

  TestResult run(const Test& test);

private:
  Checker& checker_;
  const Suite& suite_;
  const RunnerOptions& options_;
  Selectors selectors_;
};

/// Fails those of one test's results that differ from most others with their sizes of types. `configs` are theirs.
void compare_results(std::span<TestResult* const> results, std::span<const CompilerConfig* const> configs,
                     const Test& test, const RunnerOptions& options);

} // namespace shakedown
