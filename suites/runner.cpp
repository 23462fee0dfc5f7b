#include "suites/runner.hpp"

#include "oracles/compiler_registry.hpp"
#include "suites/data_model_skip.hpp"
#include "suites/trial.hpp"
#include "support/strings.hpp"

#include <algorithm>
#include <format>

namespace shakedown {
namespace {

constexpr double default_compile_seconds = 120;

std::string reason_to_skip(const Test& test, const CompilerConfig& config) {
  const Spec& spec = *test.spec;
  const Target& target = *config.target;
  if (!spec.skip.empty())
    return spec.skip;
  if (!spec.targets.empty() && !matches_any(spec.targets, target.name) && !matches_any(spec.targets, target.triple))
    return std::format("it is for {}", join(spec.targets, ", "));
  return !spec.emulator && !target.devices && !config.runner().empty() ? "an emulator will not do" : "";
}

CompilerConfig config_for(const Test& test, const Directives& directives, const CompilerConfig& base) {
  Arguments flags;
  for (const Arguments& group : flag_groups(base.flags))
    if (!matches_any(test.spec->drop_flags, group[0]))
      flags = flags + group;
  const CompilerConfig config = base.with_flags(flags + directives.flags + test.spec->flags);
  const bool has_cpp = std::ranges::any_of(test.sources, [](const std::string& name) { return is_cpp({{name, ""}}); });
  return has_cpp || config.is_cpp ? as_cpp_driver(config) : as_c_driver(config);
}

bool is_known_to_fail(const Test& test, const CompilerConfig& config) {
  // A target's name in brackets is no set of letters.
  return std::ranges::any_of(test.spec->known_failures, [&](std::string pattern) {
    if (const std::size_t open = pattern.rfind(" ["); open != std::string::npos && pattern.ends_with(']'))
      pattern.insert(open + 1, "\\");
    return matches_glob(pattern, config.label());
  });
}

std::optional<std::uint64_t> cache_key(PassCache& cache, TestAttempt& trial, const CompilerConfig& config,
                                       const std::vector<Input>& inputs) {
  std::string rest;
  for (const Input& input : inputs) {
    const std::optional<std::string> own = trial.fingerprint(input);
    if (!own)
      return std::nullopt;
    // A key has one set of flags, so flags that are filled in allow only one input.
    if (trial.flags() != config.flags)
      return inputs.size() == 1 ? cache.key(config.with_flags(trial.flags()), trial.sources(), *own) : std::nullopt;
    rest += *own + "\n";
  }
  return cache.key(config, trial.sources(), rest);
}

/// Up to the first input that does not pass.
TestResult run_inputs(TestAttempt& trial, const Test& test, const std::vector<Input>& inputs,
                      const std::function<void(const std::vector<std::string>&)>& trace) {
  TestResult whole;
  for (const Input& input : inputs)
    for (std::uint64_t round = 0; round < test.spec->repeat; ++round) {
      const std::vector<std::string> assignments = assignments_of(test.spec->inputs, input);
      trace(assignments);
      TestResult result = trial.attempt(input);
      whole.seconds += result.seconds;
      if (result.status == Status::passed) {
        std::ranges::move(result.observed, std::back_inserter(whole.observed));
        continue;
      }
      if (result.status == Status::failed) {
        trial.forget_binary();
        const Status again = round > 0 ? Status::passed : trial.attempt(input).status;
        result.status = again == Status::passed ? Status::flaky : Status::failed;
      }
      result.input = join_words(assignments);
      result.seconds = whole.seconds;
      return result;
    }
  return whole;
}

} // namespace

std::vector<Input> inputs_for(const Test& test, const RunnerOptions& options) {
  try {
    return options.input.empty() || test.spec->inputs.parameters.empty()
               ? inputs_of(test.spec->inputs, hash_bytes(test.id, options.seed))
               : std::vector<Input>{input_from(test.spec->inputs, options.input)};
  } catch (const Error& error) {
    throw Error(std::format("{}: the test '{}': {}", test.settings.empty() ? test.sources[0] : test.settings, test.id,
                            error.what()));
  }
}

TestResult TestRunner::run(const Test& test) {
  const CompilerConfig& base = selectors_.config();
  const auto named = [&](TestResult result) {
    result.test = test.id;
    result.config = base.label();
    return result;
  };
  try {
    if (const std::string reason = reason_to_skip(test, base); !reason.empty())
      return named({.status = Status::skipped, .detail = reason});
    const std::string text = read_text(test.sources[0]);
    if (text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff"))
      throw Error(test.sources[0] + " is UTF-16, which compilers do not read; save it as UTF-8");
    const Directives directives = read_directives(test.sources[0], text, selectors_);
    if (!directives.skip.empty())
      return named({.status = Status::skipped, .detail = directives.skip});
    const CompilerConfig config = config_for(test, directives, base);
    const std::vector<Input> inputs = inputs_for(test, options_);
    TestAttempt trial(checker_, config, test, directives, suite_.directory,
                      options_.compile_timeout > 0 ? options_.compile_timeout : default_compile_seconds);
    if (!options_.allow_commands)
      for (const Input& input : inputs)
        if (trial.fill_in(input); test.spec->has_commands() || flag_that_runs_code(trial.flags()))
          throw Error("it has commands of its own, which a worker runs only with --allow-commands");
    const bool is_known = directives.is_expected_to_fail || is_known_to_fail(test, base);
    const std::optional<std::uint64_t> key =
        is_known || options_.cache == nullptr ? std::nullopt : cache_key(*options_.cache, trial, config, inputs);
    if (key && options_.cache->contains(*key))
      return named({.is_cached = true});
    TestResult result = run_inputs(trial, test, inputs, [&](const std::vector<std::string>& assignments) {
      if (options_.trace && !assignments.empty())
        options_.trace(test, base, assignments);
    });
    if (options_.registry != nullptr)
      result = verify_data_model_skip(*options_.registry, base, trial, std::move(result));
    if (key && result.status == Status::passed)
      options_.cache->add(*key);
    if (is_known && (is_bad(result.status) || (result.status == Status::passed && !test.spec->agree)))
      result.status = result.status == Status::passed ? Status::unexpected_pass : Status::known_failure;
    if ((result.status == Status::failed && !result.suspect) || (result.observed.size() == 1 && !is_known))
      result.suspect = trial.suspect();
    return named(std::move(result));
  } catch (const Error& error) {
    return named({.status = Status::not_run, .detail = error.what()});
  }
}

void compare_results(std::span<TestResult* const> results, std::span<const CompilerConfig* const> configs,
                     const Test& test, const RunnerOptions& options) {
  const auto is_peer = [&](std::size_t left, std::size_t right) {
    const auto sizes = [](const DataModel& model) {
      return std::tuple(model.int_size, model.long_size, model.pointer_size, model.big_endian, model.char_is_signed);
    };
    return !results[right]->observed.empty() && sizes(configs[left]->model) == sizes(configs[right]->model);
  };
  for (std::size_t at = 0; at < results.size(); ++at) {
    TestResult& own = *results[at];
    if (own.observed.empty())
      continue;
    std::size_t with = 0, against = 0, rival = 0;
    for (std::size_t other = 0; other < results.size(); ++other)
      if (is_peer(at, other) && results[other]->observed == own.observed) {
        ++with;
      } else if (is_peer(at, other)) {
        ++against;
        rival = other;
      }
    const bool is_known = is_known_to_fail(test, *configs[at]);
    if (with + against == 1) {
      own.status = Status::skipped;
      own.detail = "no other config with these sizes of types has run it, to agree with";
    } else if (with > against) {
      own.status = is_known ? Status::unexpected_pass : Status::passed;
    } else {
      const auto [mine, theirs] = std::ranges::mismatch(own.observed, results[rival]->observed);
      const auto run = static_cast<std::size_t>(mine - own.observed.begin());
      own.status = is_known ? Status::known_failure : Status::failed;
      own.detail = std::format("it {}, but under {} it {}", mine->second, results[rival]->config, theirs->second);
      own.input = join_words(assignments_of(test.spec->inputs, inputs_for(test, options).at(run / test.spec->repeat)));
    }
  }
}

} // namespace shakedown
