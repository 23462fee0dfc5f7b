// The report as a page. Its plots are inline SVG, and it has no script.

#include "performance/report.hpp"

#include <boost/property_tree/detail/xml_parser_utils.hpp>

#include <algorithm>
#include <cmath>
#include <format>

namespace shakedown {
namespace {

constexpr const char* style = R"(
:root { color-scheme: light dark; --worse: #d1242f; --better: #1a7f37; --same: #6e7781; --inconclusive: #bf8700; --line: #8884; }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin: 2rem 0 .3rem; } h2 small, figcaption, dt { color: var(--same); font-weight: normal; font-size: .85rem; }
dl { display: grid; grid-template-columns: max-content 1fr; gap: .1rem 1rem; align-items: baseline; } dd { margin: 0; overflow-wrap: anywhere; }
.scroll { overflow-x: auto; } table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .15rem .6rem; text-align: right; border-bottom: 1px solid var(--line); white-space: nowrap; }
th:first-child, td:first-child, th:last-child, td:last-child { text-align: left; } tfoot { font-weight: bold; }
svg { display: block; } svg line, svg polyline { stroke: currentColor; fill: none; } svg circle, svg text { fill: currentColor; font-size: 10px; }
svg .axis { stroke: #888; } .worse { color: var(--worse); } .better { color: var(--better); } .same { color: var(--same); }
.inconclusive { color: var(--inconclusive); } .plots { display: flex; flex-wrap: wrap; gap: .8rem; } figure { margin: 0; }
)";

std::string text(const std::string& raw) { return boost::property_tree::xml_parser::encode_char_entities(raw); }

/// Places ratios from 1 / `most` to `most` on a line from 0 to `length`.
struct Scale {
  double most, length;
  double operator()(double ratio) const {
    return length / 2 * (1 + std::clamp(std::log(ratio) / std::log(most), -1.0, 1.0));
  }
};

double reach(double most, double ratio) { return std::max({most, 1.1 * (std::max(ratio, 1 / ratio) - 1) + 1}); }

std::string bar(const Estimate& estimate, const Scale& x) {
  return std::format(
      R"(<svg width="250" height="16" viewBox="-5 0 250 16" role="img" aria-label="{}"><line class="axis" x1="120" x2="120" y2="16"/>)"
      R"(<line x1="{:.1f}" x2="{:.1f}" y1="8" y2="8" stroke-width="2"/><circle cx="{:.1f}" cy="8" r="4"/></svg>)",
      format_change(estimate.ratio), x(estimate.low), x(estimate.high), x(estimate.ratio));
}

std::string section(const BenchReport& report, Metric metric) {
  Scale x{1.05, 240};
  for (const Comparison& row : report.comparisons)
    x.most = row.metric == metric ? reach(x.most, row.estimate.ratio) : x.most;
  const auto cells = [&](const Estimate& estimate, std::string_view kind) {
    return std::format(
        R"(<td>{}<td>{}<td class="{}">{})", format_change(estimate.ratio),
        estimate.low == estimate.high ? "" : format_change(estimate.low) + " to " + format_change(estimate.high), kind,
        bar(estimate, x));
  };
  const std::string& method = std::ranges::find(report.comparisons, metric, &Comparison::metric)->method;
  std::string html = std::format(
      R"(<h2>{} <small>{}</small></h2><div class="scroll"><table><thead><tr><th>Workload<th>Base<th>New<th>Change<th>Interval<th style="text-align:center">{} to {}<th>Verdict<tbody>)",
      info_of(metric).name, text(method), format_change(1 / x.most), format_change(x.most));
  for (const Comparison& row : report.comparisons)
    if (row.metric == metric)
      html += std::format(R"(<tr><td>{0}<td>{1}<td>{2}{3}<td class="{4}">{4}{5})"
                          "\n",
                          text(row.workload), format_cost(row.base, metric), format_cost(row.fresh, metric),
                          cells(row.estimate, change_name(row.change)), change_name(row.change),
                          row.method == method ? "" : " (" + text(row.method) + ")");
  return html + "<tfoot><tr><td>Geometric mean<td><td>" + cells(report.mean(metric), "same") + "<td></table></div>\n";
}

std::string plot(const Series& series) {
  Scale y{1.05, 80};
  for (const Series::Point& point : series.points)
    y.most = reach(y.most, point.level.ratio);
  std::string line, marks;
  double previous = 1;
  for (std::size_t at = 0; at < series.points.size(); ++at) {
    const auto& [label, level, is_change] = series.points[at];
    const double x = 50 + 170 * static_cast<double>(at) / static_cast<double>(series.points.size() - 1);
    line += std::format("{:.1f},{:.1f} ", x, 88 - y(level.ratio));
    marks += std::format(
        R"(<g class="{0}"><title>{1}: {2}</title><line x1="{3:.1f}" x2="{3:.1f}" y1="{4:.1f}" y2="{5:.1f}"/><circle cx="{3:.1f}" cy="{6:.1f}" r="{7}"/></g>)",
        !is_change               ? "same"
        : level.ratio > previous ? "worse"
                                 : "better",
        text(label), format_change(level.ratio), x, 88 - y(level.low), 88 - y(level.high), 88 - y(level.ratio),
        is_change ? 5 : 2.5);
    previous = level.ratio;
  }
  return std::format(
      R"(<figure><figcaption>{}{}</figcaption><svg class="same" width="228" height="96"><text y="12">{}</text><text y="92">{}</text>)"
      R"(<line class="axis" x1="44" x2="228" y1="48" y2="48" stroke-dasharray="2"/><polyline points="{}"/>{}</svg></figure>)"
      "\n",
      text(series.workload), series.target == "host" ? "" : " on " + text(series.target), format_change(y.most),
      format_change(1 / y.most), line, marks);
}

} // namespace

std::string reports_html(const std::vector<BenchReport>& reports) {
  const BenchReport& last = reports.back();
  const auto worse = std::ranges::count(last.comparisons, Change::worse, &Comparison::change);
  std::string html = std::format(
      R"(<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>shakedown bench: {0}</title><style>{1}</style>)"
      R"(<h1>{0}</h1><dl><dt>Base<dd><code>{2}</code>, {3}<dt>New<dd><code>{4}</code>, {5}<dt>Target<dd>{6}<dt>Date<dd>{7}<dt>Regressions<dd class="{8}">{9}</dl>)"
      "\n",
      text(last.label), style, text(last.base), text(last.base_version), text(last.fresh), text(last.fresh_version),
      text(last.target), text(last.date), worse > 0 ? "worse" : "better", worse);
  for (const Finding& finding : last.findings)
    html += std::format(R"(<p class="{}">{}: {}</p>)", finding.is_proven ? "worse" : "inconclusive",
                        verdict_name(finding.get_verdict()), text(finding.signature));
  for (const auto& [workload, cause] : last.not_run)
    html += std::format(R"(<p class="inconclusive">Not run: {}: {}</p>)", text(workload), text(cause));
  for (const Metric metric : last.metrics())
    html += section(last, metric);
  const std::vector<Series> history = history_of(reports);
  for (const MetricInfo& info : metrics()) {
    std::string plots;
    for (const Series& series : history)
      plots += series.metric == info.metric && series.points.size() > 1 ? plot(series) : "";
    if (!plots.empty())
      html += std::format(
          R"(<h2>History of {} <small>oldest first; a large dot is a change point</small></h2><div class="plots">{}</div>)",
          info.name, plots);
  }
  return html + "</html>\n";
}

} // namespace shakedown
