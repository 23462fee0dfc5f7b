// A worker that checks one bundle, and then answers every other with that result at once. It shows how many checks
// one coordinator can take in. usage: replay-worker URL

#include "engine/matrix.hpp"
#include "farm/compiler_allowlist.hpp"
#include "farm/job.hpp"
#include "farm/worker.hpp"

#include <print>

namespace shakedown {
namespace {

class Replay : public Service {
public:
  Replay(CompilerRegistry& registry, const WorkerSettings& settings)
      : allowlist_(registry, settings),
        executor_(registry, build_matrix(registry, {{{}, settings.compilers}}), {}, {}) {
    executor_.start(1);
    Strategy& source = executor_.source("random");
    result_ = source.tasks(0, source.cases_per_work_unit(), {}).at(0)();
  }

  WorkerInfo offer(const std::set<std::string>& /*runs*/) override { return allowlist_.offer(); }
  Result serve(const std::string& /*run*/, const Json& request, const std::function<bool()>& /*out_of_time*/) override {
    if (request.at("do") == "source")
      return {{{"cases_per_bundle", executor_.source("random").cases_per_work_unit()},
               {"said", std::vector<std::string>{}}}};
    return {request.at("do") == "probe" ? describe(executor_.configs()[0]) : Json(result_)};
  }

private:
  CompilerAllowlist allowlist_;
  LocalExecutor executor_;
  WorkUnitResult result_;
};

} // namespace
} // namespace shakedown

int main(int count, char** arguments) {
  using namespace shakedown;
  ProcessRunner process_runner;
  CompilerRegistry registry(process_runner);
  const WorkerSettings settings{count > 1 ? arguments[1] : "", "replay", 16, {"gcc"}, {"host"}};
  Replay replay(registry, settings);
  Bus bus(settings.url, settings.name);
  Worker(process_runner, bus, settings.name, settings.jobs, [](const std::string& line) {
    std::print(stderr, "{}\n", line);
  }).run(replay);
}
