// Runs of suites: their list, one run's results, and what has changed between two.

import { get } from './api.js';
import { h } from './dom.js';
import { counted, duration, moment, number, sum, unique } from './format.js';
import { changed, link } from './route.js';
import {
  badge, card, countBadges, countBar, empty, filter, heading, mono, pager, quiet, rerunButton, search, statuses, table, testLink,
} from './widgets.js';

export const failures = ['failed', 'flaky', 'unexpected-pass'];

function unfinished(/** @type {Run} */ { planned, counts }) {
  const left = planned - sum(Object.values(counts));
  return left > 0 && quiet(` ${number(left)} to do`);
}

export const runsTable = (/** @type {Run[]} */ rows) =>
  table(['Run', 'Suites', '', 'Results', 'Started>'], rows.map((one) => [
    h('a.whole', { href: link('run', { run: one.id }) }, `Run ${one.id}`),
    mono(one.suites.join(', ')),
    countBar(one.counts, one.planned),
    [countBadges(one.counts), unfinished(one)],
    h('span.quiet.whole', {}, moment(one.started))]));

/** @type {Page} */
export async function runs(params, status) {
  const list = await get('runs', params);
  return [
    heading('Runs of suites',
      list.total > 1 && h('a.button', { href: link('compare', { before: list.total - 1, after: list.total }) }, 'Compare runs')),
    card('', list.total > 0 ? runsTable(list.rows) : empty('No suite has been run in this campaign.', `shakedown run SUITE --out ${status.name}`),
      pager(status, list.rows.length, list)),
  ];
}

/** @type {Page} */
export async function run(params, status) {
  const [one, results] = await Promise.all([get('run', { run: params.run }), get('results', params)]);
  const { id } = one, rowsOf = (/** @type {string} */ suite) => one.rows.filter((row) => row.suite === suite);
  const countsOf = (/** @type {string} */ suite) => Object.fromEntries(statuses.map((name) =>
    [name, sum(rowsOf(suite).map(({ counts }) => counts[name])) || undefined]));
  const reruns = (/** @type {string} */ what, /** @type {Counts} */ counts, suite = '') => [
    [...failures, 'not-run'].some((name) => counts[name]) && rerunButton('Rerun failures', status, { run: id, suite, failed: 'yes' }, suite ? 'plain' : 'primary'),
    rerunButton(`Rerun ${what}`, status, { run: id, suite })];
  const isNarrowed = params.q || params.status || params.suite || params.config || params.page;
  return [
    heading(`Run ${id}`, id > 1 && h('a.button', { href: link('compare', { before: id - 1, after: id }) }, 'Compare'), reruns(one.suites.length > 1 ? 'all suites' : 'suite', one.counts)),
    h('p.facts', {}, countBadges(one.counts), unfinished(one), quiet(`started ${moment(one.started)}`), quiet(`seed ${one.seed}`)),
    one.suites.map((suite) => h('details.card', { open: one.rows.length <= 8, 'data-key': `${id} ${suite}` },
      h('summary', {}, h('b.mono', {}, suite), countBadges(countsOf(suite)),
        h('span.tools', {}, h('a.button', { href: link('concepts', { run: id, suite }) }, 'Concepts'),
          one.suites.length > 1 && reruns('suite', countsOf(suite), suite))),
      table(['Config', '', 'Results'], rowsOf(suite).map(({ config, counts }) =>
        [h('a.mono', { href: changed({ suite, config }) }, config), countBar(counts), countBadges(counts)])))),
    h('div.filters', {},
      search('Search tests'),
      filter('status', [['', 'Needs attention'], ['all', 'Any status'], ...statuses.filter((name) => one.counts[name])]),
      filter('suite', [['', 'Any suite'], ...one.suites]),
      filter('config', [['', 'Any config'], ...unique(one.rows.map(({ config }) => config))])),
    h('section.card.results', {},
      results.rows.length === 0
        ? h('div.empty', {}, h('p', {}, isNarrowed ? 'No result matches.' : 'Nothing needs attention.'),
          params.status !== 'all' && h('a', { href: changed({ status: 'all' }) }, 'Show results of any status'))
        : table(['Test', 'Config', 'Status', 'Detail', 'CPU>'], results.rows.map((row) => [
          [one.suites.length > 1 && quiet(mono(`${row.suite}/`)), testLink(id, row.suite, row.test)],
          mono(row.config), badge(row.status), h('div.clip', { title: row.detail }, row.detail),
          h('span.quiet.whole', {}, duration(row.seconds))])),
      pager(status, results.rows.length, results)),
  ];
}

/** @type {Page} */
export async function compare(params) {
  const changes = await get('comparison', params), { before, after, limit } = changes;
  /** @type {[string, string][]} */
  const options = Array.from({ length: changes.runs }, (_, at) => [`${changes.runs - at}`, `run ${changes.runs - at}`]);
  const section = (/** @type {string} */ title, /** @type {Difference[]} */ rows) =>
    card([`${title} `, quiet(rows.length > limit ? `over ${limit}` : rows.length)],
      rows.length === 0 ? h('p.quiet', {}, 'None.') : table(['Test', 'Config', `In run ${before}`, 'Failure'], rows.slice(0, limit).map((row) => [
        [quiet(mono(`${row.suite}/`)), testLink(after, row.suite, row.test)], mono(row.config), badge(row.status_before),
        h('div.clip', { title: row.detail }, row.detail)])),
      rows.length > limit && h('p.quiet', {}, h('code', {}, `shakedown results DIR --run ${after} --compare ${before}`), ' lists them all.'));
  return [
    heading('Comparison', quiet('from'), filter('before', options, `${before}`), quiet('to'), filter('after', options, `${after}`)),
    changes.not_run > 0 && h('p.banner.warn', {}, `Run ${after} has ${counted(changes.not_run, 'check')} not run, which this comparison cannot cover.`),
    changes.error !== '' ? h('p.banner.bad', { role: 'alert' }, changes.error)
      : [section('Newly failing', changes.newly_failing), section('Newly passing', changes.newly_passing), section('Flaky', changes.flaky)],
  ];
}
