#include "strategies/suite/strategy.hpp"

#include "suites/runner.hpp"

namespace shakedown {
namespace {

class SuiteStrategy : public Strategy {
public:
  explicit SuiteStrategy(StrategyContext context) : context_(std::move(context)) {
    const SuiteSettings& settings = context_.settings.suites;
    if (!settings.cache.empty())
      cache_.emplace(context_.registry.checker.process_runner(), settings.cache);
    for (const auto& [name, suite] : settings.suites) {
      Loaded& loaded = suites_[name];
      loaded.suite = suite.get();
      loaded.options = {context_.seed, settings.input, context_.settings.compile_timeout, cache_ ? &*cache_ : nullptr,
                        settings.allow_commands};
      loaded.options.registry = &context_.registry;
      if (context_.trace)
        loaded.options.trace = [this, &name = name](const Test& test, const CompilerConfig& config,
                                                    const std::vector<std::string>& input) {
          context_.trace({name, test.id, config.label()}, input);
        };
      for (const Group& group : context_.groups)
        for (const CompilerConfig* config : group.configs)
          loaded.runners.try_emplace(config->label(), context_.registry.checker, *config, *suite, loaded.options);
    }
  }

  std::uint64_t cases_per_work_unit() const override { return 8; }

  std::vector<Task> tasks(std::uint64_t /*first*/, std::uint64_t /*count*/, const ScheduleHints& hints) override {
    std::vector<Task> tasks;
    for (const Assignment& assignment : hints.tests) {
      Loaded& loaded = suites_.at(assignment.suite);
      const Test* test = loaded.suite->find(assignment.test);
      if (test == nullptr)
        throw Error(loaded.suite->unknown_test(assignment.test));
      tasks.emplace_back([test, name = assignment.suite, &runner = loaded.runners.at(assignment.config)] {
        return WorkUnitResult{.results = {{runner.run(*test), name}}};
      });
    }
    return tasks;
  }

private:
  struct Loaded {
    const Suite* suite = nullptr;
    RunnerOptions options;
    std::map<std::string, TestRunner> runners; ///< by the config's label
  };

  StrategyContext context_;
  std::optional<PassCache> cache_;
  std::map<std::string, Loaded> suites_;
};

} // namespace

std::unique_ptr<Strategy> make_suite_strategy(StrategyContext context) {
  return std::make_unique<SuiteStrategy>(std::move(context));
}

} // namespace shakedown
