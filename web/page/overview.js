import { get } from './api.js';
import { timeChart } from './chart.js';
import { h } from './dom.js';
import { compact, counted, duration, number, splitLabel, sum, unique } from './format.js';
import { findingsTable } from './findings.js';
import { link } from './route.js';
import { failures, runsTable } from './runs.js';
import { bar, card, empty, mono, quiet, table } from './widgets.js';

const figure = (/** @type {string} */ name, /** @type {Child} */ value, /** @type {Child[]} */ ...more) =>
  h('section.card.figure', {}, h('h2', {}, name), h('strong', {}, value), more);

function progress(/** @type {Answers['overview']} */ { progress: last }, /** @type {LatestRun} */ run, /** @type {boolean} */ live) {
  if (!live) return figure('Progress', 'Idle', quiet('nothing is running'));
  const done = sum(Object.values(run?.counts ?? {})), rate = last?.rate ? `${compact(last.rate)} checks a second` : '';
  if (last?.seconds_left && last.seconds)
    return figure('Progress', `${duration(last.seconds_left)} left`, quiet(rate), bar([['accent', 1 - last.seconds_left / last.seconds]]));
  if (run && done < run.planned)
    return figure('Progress', `${number(done)} of ${number(run.planned)}`, quiet(rate), bar([['accent', done / run.planned]]));
  return figure('Progress', 'Running', quiet(rate));
}

/** @typedef {Answers['run'] | undefined} LatestRun */

function cell(/** @type {Tally} */ { label, checks, findings, mismatches, not_run, cause }, /** @type {LatestRun} */ run) {
  const failed = sum(run?.rows.flatMap(({ config, counts }) => (config === label ? failures.map((name) => counts[name]) : [])) ?? []);
  const href = failed > 0 && findings === 0 ? link('run', { run: run?.id, config: label }) : link('findings', { label, status: 'open' });
  return h(`a.cell.${findings - mismatches + failed > 0 ? 'bad' : mismatches + not_run > 0 ? 'warn' : 'good'}`, { href, title: not_run > 0 && cause },
    h('span', {}, counted(checks, 'check')),
    findings > 0 && h('b', {}, counted(findings, 'finding')),
    failed > 0 && h('b', {}, `${number(failed)} failed in run ${run?.id}`),
    not_run > 0 && h('b', {}, `${number(not_run)} not run`));
}

/** Over at least the time that the throughput covers. */
function foundChart(/** @type {Answers['overview']} */ { found, throughput }) {
  const dated = found.filter(({ time }) => time !== null), times = [...dated, ...throughput].map(({ time }) => time ?? 0);
  if (found.length === 0) return empty('Nothing has been found.');
  if (dated.length === 0) return empty('These findings are from before times were kept.');
  return timeChart('findings', [
    { time: Math.min(...times) - 1, value: dated.length < found.length ? found[0].value : 0 },
    ...dated,
    { time: Math.max(...times), value: found[found.length - 1].value }], true);
}

/** A cross compiler's name starts with its target's triple. Without that, one row serves every target. */
function grid(/** @type {Tally[]} */ tallies, /** @type {LatestRun} */ run) {
  const places = tallies.map((tally) => {
    const { config, target } = splitLabel(tally.label);
    return { tally, target, config: target === 'host' ? config : config.replace(/^\w[\w.-]*?-(?=g(cc|\+\+)(-[\d.]+)?( |$))/, '') };
  });
  const targets = unique(places.map(({ target }) => target)).sort((a, b) => +(b === 'host') - +(a === 'host') || a.localeCompare(b));
  return h('div.matrix', {}, table(['Config', ...targets], unique(places.map(({ config }) => config)).sort().map((config) => [
    mono(config),
    ...targets.map((target) => places.filter((one) => one.config === config && one.target === target).map((one) => cell(one.tally, run)))])));
}

/** @type {Page} */
export async function overview(_, status) {
  const history = get('runs');
  const [all, latest, runs, run] = await Promise.all([
    get('overview'), get('findings', { status: 'open' }), history, history.then(({ total }) => (total > 0 ? get('run') : undefined))]);
  const notRun = sum(all.configs.map((tally) => tally.not_run));
  return [
    h('h1.unseen', {}, 'Overview'),
    h('div.columns.four', {},
      progress(all, run, status.live),
      figure('Checks', number(sum(all.configs.map((tally) => tally.checks))),
        quiet(`of ${counted(all.cases, 'case')}${notRun > 0 ? `; ${number(notRun)} not run` : ''}`)),
      figure('Open findings', h('a', { href: link('findings', { status: 'open' }) }, number(all.open)),
        quiet(`${number(all.fixed)} fixed${all.waiting > 0 ? `; ${counted(all.waiting, 'hit')} to reduce` : ''}`)),
      figure('To triage', h('a', { href: link('findings', { status: 'open', state: 'new' }) }, number(all.untriaged)),
        quiet('open, and still marked new'))),
    h('div.columns', {},
      card('Checks a second', all.throughput.length > 0 ? timeChart('checks a second', all.throughput, false) : empty('No run has been timed yet.')),
      card('Findings over time', foundChart(all))),
    card('Configs by target', all.configs.length > 0 ? grid(all.configs, run) : empty('Nothing has been checked yet.', `shakedown fuzz --out ${status.name}`)),
    latest.rows.length > 0 && card('Latest findings', findingsTable(latest.rows.slice(0, 5))),
    runs.rows.length > 0 && card('Latest runs of suites', runsTable(runs.rows.slice(0, 3))),
  ];
}
