import { get } from './api.js';
import { levelChart } from './chart.js';
import { h } from './dom.js';
import { change, moment } from './format.js';
import { adjust } from './route.js';
import { badge, card, empty, filter, heading, mono, quiet, select, table } from './widgets.js';

const latestCard = (/** @type {Report} */ report) =>
  card(['Latest: ', mono(report.new), ' against ', mono(report.base), ' ', quiet(moment(Date.parse(report.date) / 1000))],
    table(['Workload', 'Base>', 'New>', 'Change>', 'Interval', 'Verdict', 'Method'], report.comparisons.map((row) => [
      row.workload, row.base, row.new, change(row.ratio), row.low !== row.high && quiet(`${change(row.low)} to ${change(row.high)}`),
      badge(row.verdict), quiet(row.method)])));

/** @type {Page} */
export async function benchmarks(params, status) {
  const history = await get('benchmarks', params);
  if (!history)
    return [heading('Benchmarks'), card('', empty('No comparison has been stored in this campaign.',
      `shakedown bench --base 'gcc-11 -O2' --new 'gcc-12 -O2' --out ${status.name}`))];
  return [
    heading('Benchmarks', quiet('target'), select('target', history.targets, history.target, (target) => adjust({ target, metric: '' })),
      quiet('metric'), filter('metric', history.metrics, history.metric)),
    h('p.quiet', {}, 'Each point is one comparison, relative to the first base. Lower is better; a red or green point starts a new level.'),
    h('div.columns.three', {}, history.series.map(({ workload, points }) =>
      card([`${workload} `, quiet(change(points[points.length - 1].ratio))], levelChart(workload, points, history.origins)))),
    history.latest ? latestCard(history.latest) : card('', empty('That metric has not been measured on this target.')),
  ];
}
