#include "performance/report.hpp"

#include "findings/json_forms.hpp"
#include "support/strings.hpp"

#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include <algorithm>
#include <cmath>
#include <format>

namespace shakedown {

void to_json(nlohmann::json& json, const Comparison& row) {
  json = {{"workload", row.workload},
          {"metric", info_of(row.metric).name},
          {"method", row.method},
          {"base", row.base},
          {"new", row.fresh},
          {"ratio", row.estimate.ratio},
          {"low", row.estimate.low},
          {"high", row.estimate.high},
          {"verdict", change_name(row.change)},
          {"samples", row.samples}};
}

void from_json(const nlohmann::json& json, Comparison& row) {
  row = {json.at("workload"), parse_metric(json.at("metric")),
         json.at("method"),   json.at("base"),
         json.at("new"),      {json.at("ratio"), json.at("low"), json.at("high")},
         Change::same,        json.at("samples")};
  for (const Change change : {Change::better, Change::worse, Change::inconclusive})
    row.change = json.at("verdict") == change_name(change) ? change : row.change;
}

namespace {

/// A spreadsheet would take some texts for formulas.
std::string csv_text(const std::string& text) {
  return std::format("\"{}{}\"", starts_with_any(text, {"=", "+", "-", "@", "\t", "\r"}) ? "'" : "",
                     boost::replace_all_copy(text, "\"", "\"\""));
}

std::string interval(const Estimate& estimate) {
  return estimate.low == estimate.high ? ""
         : estimate.high > 10 * estimate.low
             ? "[too few samples]"
             : std::format("[{}, {}]", format_change(estimate.low), format_change(estimate.high));
}

} // namespace

std::vector<Metric> BenchReport::metrics() const {
  std::vector<Metric> present;
  for (const MetricInfo& info : shakedown::metrics())
    if (std::ranges::count(comparisons, info.metric, &Comparison::metric) > 0)
      present.push_back(info.metric);
  return present;
}

Estimate BenchReport::mean(Metric metric) const {
  GeometricMean mean;
  for (const Comparison& row : comparisons)
    if (row.metric == metric)
      mean.add(row.estimate);
  return mean.value();
}

std::string report_to_json(const BenchReport& report) {
  return json_text({{"label", report.label},
                    {"date", report.date},
                    {"target", report.target},
                    {"base", report.base},
                    {"base_version", report.base_version},
                    {"new", report.fresh},
                    {"new_version", report.fresh_version},
                    {"comparisons", report.comparisons}});
}

BenchReport report_from_json(const std::string& text) {
  const nlohmann::json json = nlohmann::json::parse(text);
  return {json.at("label"),        json.at("date"),
          json.at("target"),       json.at("base"),
          json.at("base_version"), json.at("new"),
          json.at("new_version"),  json.at("comparisons").get<std::vector<Comparison>>()};
}

std::vector<Series> history_of(const std::vector<BenchReport>& reports) {
  struct Track {
    Series series;
    std::map<std::string, Estimate> levels{}; ///< by config and version
    GeometricMean segment{};                  ///< of the levels since the last change
  };
  std::map<std::tuple<std::string, Metric, std::string>, Track> tracks;
  for (const BenchReport& report : reports)
    for (const Comparison& row : report.comparisons) {
      Track& track = tracks[{report.target, row.metric, row.workload}];
      if (track.series.points.empty()) {
        track.series = {report.target, row.workload, row.metric, report.base};
        track.segment.add({});
      }
      const double from = track.levels[report.base + report.base_version].ratio;
      const Estimate level{from * row.estimate.ratio, from * row.estimate.low, from * row.estimate.high},
          before = track.segment.value();
      const Change change = judge_change({level.ratio / before.ratio, level.low / before.high, level.high / before.low},
                                         info_of(row.metric).threshold);
      const bool is_slight =
          row.metric == Metric::stack && std::abs(row.fresh * (1 - before.ratio / level.ratio)) <= stack_slack;
      const bool is_change = (change == Change::better || change == Change::worse) && !is_slight;
      if (is_change)
        track.segment = {};
      if (change != Change::inconclusive)
        track.segment.add(level);
      if (report.fresh + report.fresh_version != report.base + report.base_version)
        track.levels[report.fresh + report.fresh_version] = level;
      track.series.points.push_back({report.label, level, is_change});
    }
  std::vector<Series> history;
  history.reserve(tracks.size());
  for (auto& [key, track] : tracks)
    history.push_back(std::move(track.series));
  return history;
}

std::string format_cost(double value, Metric metric) {
  const std::string_view unit = info_of(metric).unit;
  if (unit == "s" && value == 0)
    return "-"; // not timed
  if (unit == "s")
    return value >= 1      ? std::format("{:.2f} s", value)
           : value >= 1e-3 ? std::format("{:.2f} ms", value * 1e3)
           : value >= 1e-6 ? std::format("{:.2f} us", value * 1e6)
                           : std::format("{:.2f} ns", value * 1e9);
  if (unit == "bytes" && value >= 1e6)
    return std::format("{:.1f} MB", value / 1e6);
  return std::format("{}{}", group_digits(static_cast<std::uint64_t>(std::llround(value))),
                     unit == "bytes" ? " B" : "");
}

std::string format_change(double ratio) {
  return ratio >= 10 ? std::format("x{:.0f}", ratio)
                     : std::format("{:+.1f}%", std::round(1000 * (ratio - 1)) / 10 + 0.0);
}

std::string report_table(const BenchReport& report) {
  std::string text = std::format("base: {} ({})\nnew:  {} ({})\n", report.base, report.base_version, report.fresh,
                                 report.fresh_version);
  std::size_t width = 14;
  for (const Comparison& row : report.comparisons)
    width = std::max(width, row.workload.size());
  for (const Metric metric : report.metrics()) {
    const std::string& method = std::ranges::find(report.comparisons, metric, &Comparison::metric)->method;
    text += std::format("\n{} ({})\n  {:<{}} {:>11} {:>11} {:>8}\n", info_of(metric).name, method, "", width, "base",
                        "new", "change");
    for (const Comparison& row : report.comparisons)
      if (row.metric == metric)
        text += std::format("  {:<{}} {:>11} {:>11} {:>8}  {:<19} {}{}\n", row.workload, width,
                            format_cost(row.base, metric), format_cost(row.fresh, metric),
                            format_change(row.estimate.ratio), interval(row.estimate),
                            row.change == Change::worse ? "WORSE" : change_name(row.change),
                            row.method == method ? "" : " (" + row.method + ")");
    const Estimate mean = report.mean(metric);
    text += std::format("  {:<{}} {:>32}{}\n", "geometric mean", width, format_change(mean.ratio),
                        mean.low == mean.high ? "" : "  " + interval(mean));
  }
  return text;
}

std::string history_table(const std::vector<Series>& history) {
  std::string text;
  for (const Series& series : history) {
    text += std::format("{} of {}{}, against {}\n", info_of(series.metric).name, series.workload,
                        series.target == "host" ? "" : " on " + series.target, series.base);
    for (const Series::Point& point : series.points)
      text += std::format("  {:>8}  {:<19} {}{}\n", format_change(point.level.ratio), interval(point.level),
                          point.label, point.is_change ? "  <- change" : "");
  }
  return text;
}

std::string reports_csv(const std::vector<BenchReport>& reports) {
  std::string text = "label,date,target,base_config,base_version,new_config,new_version,workload,metric,unit,method,"
                     "base,new,ratio,low,high,verdict,samples\r\n";
  for (const BenchReport& report : reports)
    for (const Comparison& row : report.comparisons) {
      for (const std::string& cell : {report.label, report.date, report.target, report.base, report.base_version,
                                      report.fresh, report.fresh_version, row.workload})
        text += csv_text(cell) + ",";
      text += std::format("{},{},{},{:.9g},{:.9g},{:.6g},{:.6g},{:.6g},{},{}\r\n", info_of(row.metric).name,
                          info_of(row.metric).unit, csv_text(row.method), row.base, row.fresh, row.estimate.ratio,
                          row.estimate.low, row.estimate.high, change_name(row.change), row.samples);
    }
  return text;
}

} // namespace shakedown
