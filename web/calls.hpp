// For the files that answer the page's calls.

#pragma once

#include "engine/suite/suite_cache.hpp"
#include "farm/wire.hpp"
#include "storage/queries.hpp"
#include "storage/runs.hpp"
#include "web/api.hpp"
#include "web/rerun.hpp"

namespace shakedown {

/// What lasts from one call to the next.
struct Served {
  ProcessRunner& process_runner;
  ServeSettings settings;
  std::function<void(const std::string&)> log;
  Store held; ///< so that SQLite does not rebuild its shared index for each call
  std::string login = login_name();
  SuiteCache suite_cache{};
  Rerun rerun{};
  std::mutex reports_mutex{};
  std::vector<BenchReport> reports{};
  std::timed_mutex bus_mutex{};
  std::unique_ptr<Bus> bus{};
  std::string bus_url{};
  std::jthread warmer{};
};

/// One request. It has its own connection to the store, so that none waits for another.
struct ApiCall {
  Served& served;
  const RequestParameters& arguments;
  Store store{served.held.directory(), Store::Access::read};

  /// Empty if it is absent.
  std::string text(const std::string& name) const;
  /// Throws `Error` if it is absent.
  const std::string& required(const std::string& name) const;
  /// 0 if it is absent.
  std::int64_t number(const std::string& name) const;
  /// Empty if there is none.
  std::string farm_url();
};

Json get_runs(ApiCall& call);
Json get_run(ApiCall& call);
Json get_results(ApiCall& call);
Json get_comparison(ApiCall& call);
Json get_graph(ApiCall& call);
Json get_test(ApiCall& call);
void post_rerun(ApiCall& call);
void post_concept(ApiCall& call);
void post_file(ApiCall& call);
void post_lock(ApiCall& call);

} // namespace shakedown
