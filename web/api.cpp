// The tables of calls, and those about findings, workers and benchmarks.

#include "findings/repro.hpp"
#include "web/calls.hpp"

#include <format>

namespace shakedown {

std::string ApiCall::text(const std::string& name) const { return arguments.contains(name) ? arguments.at(name) : ""; }

const std::string& ApiCall::required(const std::string& name) const {
  if (!arguments.contains(name))
    throw Error(std::format("the request lacks '{}'", name));
  return arguments.at(name);
}

std::int64_t ApiCall::number(const std::string& name) const {
  const std::string digits = text(name);
  if (digits.size() > 9 || digits.find_first_not_of("0123456789") != std::string::npos)
    throw Error(std::format("'{}' must be a whole number of at most 9 digits, and is '{}'", name, digits));
  return digits.empty() ? 0 : std::stol(digits);
}

std::string ApiCall::farm_url() {
  return served.settings.farm.empty() ? store.setting("farm").value_or("") : served.settings.farm;
}

namespace {

Json get_status(ApiCall& call) {
  const Rerun::State rerun = call.served.rerun.state();
  return {{"name", call.store.directory().filename().string()},
          {"live", call.store.is_being_written()},
          {"login", call.served.login},
          {"page_rows", page_rows},
          {"rerun",
           {{"number", rerun.number}, {"title", rerun.title}, {"output", rerun.output}, {"status", rerun.status}}}};
}

Json get_findings(ApiCall& call) {
  return query_findings(call.store,
                        {call.text("q"), call.text("kind"), call.text("target"), call.text("state"), call.text("label"),
                         call.text("status"), call.text("order")},
                        call.number("page"));
}

Response get_zip(ApiCall& call) {
  const std::string& id = call.required("id");
  std::string name = id;
  std::erase_if(name, [](unsigned char letter) { return std::isalnum(letter) == 0; });
  return {200, zip_of(name, query_finding(call.store, id).at("files").get<Files>()), "application/zip", name + ".zip"};
}

/// Only the calls about workers wait for a farm that is down, and only one of them for long.
void with_farm(ApiCall& call, const std::function<void(Bus&)>& work) {
  Served& served = call.served;
  const std::string url = call.farm_url();
  if (url.empty())
    throw Error("the campaign has no farm; name one with --farm");
  const std::unique_lock lock(served.bus_mutex, std::chrono::seconds(1));
  if (!lock.owns_lock())
    throw Error(std::format("the farm {} is slow to answer", public_url(url)));
  try {
    if (!served.bus || served.bus_url != url)
      served.bus = std::make_unique<Bus>(url, "shakedown serve");
    served.bus_url = url;
    work(*served.bus);
  } catch (const Unavailable& error) {
    served.bus.reset();
    throw Error(error.what());
  }
}

Json get_workers(ApiCall& call) {
  const std::string url = call.farm_url();
  Json farm{{"farm", url.empty() ? "" : public_url(url)}, {"trouble", ""}, {"workers", Json::array()}};
  try {
    if (!url.empty())
      with_farm(call, [&](Bus& bus) { farm["workers"] = read_workers(bus); });
  } catch (const Error& error) {
    farm["trouble"] = error.what();
  }
  return farm;
}

bool is_taken_out(ApiCall& call) {
  return one_of("order", call.required("order"), {"take-out", "put-back"}) == "take-out";
}

/// The history of one metric on one target.
Json get_benchmarks(ApiCall& call) {
  const std::scoped_lock lock(call.served.reports_mutex);
  std::vector<BenchReport>& reports = call.served.reports;
  catch_up(call.store, reports);
  if (reports.empty())
    return nullptr;
  const std::string target = call.text("target").empty() ? reports.back().target : call.text("target");
  std::set<std::string> targets;
  std::set<Metric> measured;
  for (const BenchReport& report : reports) {
    targets.insert(report.target);
    for (const Metric metric : report.target == target ? report.metrics() : std::vector<Metric>())
      measured.insert(metric);
  }
  const Metric metric = !call.text("metric").empty() ? parse_metric(call.text("metric"))
                        : measured.empty()           ? Metric::time
                                                     : *measured.begin();
  std::vector<BenchReport> chosen;
  Json origins = Json::array();
  for (const BenchReport& one : reports)
    if (one.target == target && std::ranges::count(one.comparisons, metric, &Comparison::metric) > 0) {
      // A point keeps only its report's label, so that is the report's place in `origins`.
      origins.push_back({{"label", one.label}, {"date", one.date}, {"config", one.fresh}});
      chosen.push_back({std::to_string(chosen.size()), one.date, one.target, one.base, one.base_version, one.fresh,
                        one.fresh_version});
      std::ranges::copy_if(one.comparisons, std::back_inserter(chosen.back().comparisons),
                           [&](const Comparison& row) { return row.metric == metric; });
    }
  Json history{{"target", target},
               {"targets", targets},
               {"metric", info_of(metric).name},
               {"metrics", Json::array()},
               {"series", Json::array()},
               {"origins", origins},
               {"latest", chosen.empty() ? Json() : Json::parse(report_to_json(chosen.back()))}};
  for (const Metric one : measured)
    history["metrics"].push_back(info_of(one).name);
  for (std::size_t at = 0; !chosen.empty() && at < chosen.back().comparisons.size(); ++at) {
    const Comparison& row = chosen.back().comparisons[at];
    history["latest"]["comparisons"][at].update(
        {{"base", format_cost(row.base, metric)}, {"new", format_cost(row.fresh, metric)}});
  }
  for (const Series& series : history_of(chosen)) {
    Json& points = history["series"].emplace_back(Json{{"workload", series.workload}})["points"];
    for (const auto& [label, level, is_change] : series.points)
      points.push_back({{"origin", std::stoi(label)},
                        {"ratio", level.ratio},
                        {"low", level.low},
                        {"high", level.high},
                        {"change", is_change}});
  }
  return history;
}

const std::map<std::string, Json (*)(ApiCall&)>& questions() {
  static const std::map<std::string, Json (*)(ApiCall&)> table{
      {"status", get_status},
      {"overview", [](ApiCall& call) { return query_overview(call.store); }},
      {"findings", get_findings},
      {"finding", [](ApiCall& call) { return query_finding(call.store, call.required("id")); }},
      {"runs", get_runs},
      {"run", get_run},
      {"results", get_results},
      {"comparison", get_comparison},
      {"graph", get_graph},
      {"test", get_test},
      {"workers", get_workers},
      {"devices", [](ApiCall& call) { return query_devices(call.store); }},
      {"benchmarks", get_benchmarks}};
  return table;
}

const std::map<std::string, void (*)(ApiCall&)>& orders() {
  static const std::map<std::string, void (*)(ApiCall&)> table{
      {"state", [](ApiCall& call) { set_triage_state(call.store, call.required("id"), call.required("state")); }},
      {"note",
       [](ApiCall& call) {
         set_note(call.store, call.required("id"), call.required("before"), call.required("note"));
       }},
      {"rerun", post_rerun},
      {"stop", [](ApiCall& call) { call.served.rerun.stop(); }},
      {"concept", post_concept},
      {"file", post_file},
      {"lock", post_lock},
      {"worker",
       [](ApiCall& call) {
         with_farm(call, [&](Bus& bus) { give_order(bus, call.required("name"), is_taken_out(call)); });
       }},
      {"device", [](ApiCall& call) { set_device_out(call.store, call.required("name"), is_taken_out(call)); }}};
  return table;
}

Response json_reply(const Json& json) { return {200, json_text(json), "application/json"}; }

Response answer(Served& served, const RequestParameters& arguments, const std::function<Response(ApiCall&)>& work) {
  try {
    for (const auto& [name, value] : arguments)
      if (value.find('\0') != std::string::npos)
        throw Error(std::format("'{}' holds a NUL character", name));
    ApiCall call{served, arguments};
    return work(call);
  } catch (const Error& error) {
    return {400, error.what()};
  } catch (const std::exception& error) {
    return {500, error.what()};
  }
}

fs::path up_to_date(const fs::path& directory) {
  if (!Store(directory, Store::Access::read).is_current())
    const Store migrated(directory, Store::Access::write);
  return fs::canonical(directory);
}

/// Loads what the first visitor would have to wait for.
void warm(Served& served) {
  answer(served, {}, [](ApiCall& call) { return json_reply(get_benchmarks(call)); });
  const std::vector<Run> runs = stored_runs(served.held);
  for (const auto& [name, path] : runs.empty() ? decltype(Run::suites)() : runs.back().suites)
    served.suite_cache.open(path);
}

} // namespace

Api::Api(ProcessRunner& process_runner, const ServeSettings& settings,
         const std::function<void(const std::string&)>& log)
    : served_(new Served{process_runner, settings, log, {up_to_date(settings.campaign), Store::Access::read}}) {
  served_->warmer = std::jthread([&served = *served_] {
    try {
      warm(served);
    } catch (const std::exception& error) {
      served.log(std::format("shakedown: {}", error.what()));
    }
  });
}

Api::~Api() = default;

Response Api::get(const std::string& name, const RequestParameters& arguments) {
  if (name == "zip")
    return answer(*served_, arguments, get_zip);
  if (!questions().contains(name))
    return {404, std::format("there is no call GET /api/{}", name)};
  return answer(*served_, arguments, [&](ApiCall& call) { return json_reply(questions().at(name)(call)); });
}

Response Api::post(const std::string& name, const std::string& body) {
  if (!orders().contains(name))
    return {404, std::format("there is no call POST /api/{}", name)};
  const Json json = Json::parse(body, nullptr, false);
  if (!json.is_object() || !std::ranges::all_of(json, &Json::is_string))
    return {400, "the body must be a JSON object of strings"};
  return answer(*served_, json.get<RequestParameters>(), [&](ApiCall& call) {
    orders().at(name)(call);
    return json_reply(Json::object());
  });
}

} // namespace shakedown
