// The parts that several screens share.

import { act, post } from './api.js';
import { h } from './dom.js';
import { number, sum } from './format.js';
import { remember } from './memory.js';
import { adjust, changed, here, link, refresh } from './route.js';

/** @type {Record<string, string | undefined>} */
const tones = {
  passed: 'good', fixed: 'good', well: 'good', better: 'good',
  failed: 'bad', worse: 'bad', 'wrong-code': 'bad', 'run-crash': 'bad', 'run-hang': 'bad',
  'compiler-crash': 'bad', 'compiler-hang': 'bad',
  mismatch: 'warn', flaky: 'warn', 'unexpected-pass': 'warn', 'not-run': 'warn', inconclusive: 'warn', 'taken out': 'warn', new: 'accent',
};
const toneOf = (/** @type {string} */ word) => tones[word] ?? 'plain';
export const statuses = ['passed', 'failed', 'flaky', 'unexpected-pass', 'not-run', 'known-failure', 'skipped'];

export const badge = (/** @type {string} */ word, text = word) => h(`span.badge.${toneOf(word)}`, {}, text);

export const countBadges = (/** @type {Counts} */ counts) =>
  h('span.badges', {}, statuses.map((status) => counts[status] !== undefined &&
    badge(status, `${number(counts[status] ?? 0)} ${status}`)));

/** @param {[tone: string, share: number][]} parts */
export function bar(parts) {
  let x = 0;
  return h('svg.bar', { viewBox: '0 0 1 1', preserveAspectRatio: 'none', 'aria-hidden': 'true' },
    parts.map(([tone, share]) => h(`rect.${tone}`, { x: (x += share) - share, width: share, height: 1 })));
}

/** Even one failure in a million is wide enough to see. */
export function countBar(/** @type {Counts} */ counts, planned = 0) {
  const done = sum(Object.values(counts)), all = Math.max(planned, done, 1);
  const shares = statuses.map((status) => (counts[status] ? Math.max((counts[status] ?? 0) / all, 0.015) : 0));
  return bar(statuses.map((status, at) => [toneOf(status), (shares[at] / (sum(shares) || 1)) * (done / all)]));
}

export const heading = (/** @type {Child} */ title, /** @type {Child[]} */ ...tools) =>
  h('div.heading', {}, h('h1', {}, title), h('div.tools', {}, tools));

export const card = (/** @type {Child} */ title, /** @type {Child[]} */ ...content) =>
  h('section.card', {}, title !== '' && h('h2', {}, title), content);

export const empty = (/** @type {string} */ text, command = '') =>
  h('div.empty', {}, h('p', {}, text), command !== '' && h('code', {}, command));

/** A title that ends in ">" is set to the right. The keys j and k step through each row's first link. */
export const table = (/** @type {string[]} */ titles, /** @type {Child[][]} */ rows) => {
  const side = (/** @type {number} */ at) => (titles[at]?.endsWith('>') ? '.right' : '');
  return h('div.scroll', {}, h('table', {},
    h('thead', {}, h('tr', {}, titles.map((title, at) => h(`th${side(at)}`, {}, title.replace(/>$/, ''))))),
    h('tbody', {}, rows.map((cells) => h('tr', {}, cells.map((cell, at) => h(`td${side(at)}`, {}, cell)))))));
};

export const mono = (/** @type {Child} */ text) => h('span.mono', {}, text);
export const quiet = (/** @type {Child} */ text) => h('span.quiet', {}, text);

const busyElements = new WeakSet();

/** Calls `act`, unless an earlier action of the event's element is still in progress. */
export async function actOnce(/** @type {Event} */ { currentTarget }, /** @type {() => unknown} */ work, done = '') {
  if (currentTarget === null || busyElements.has(currentTarget)) return;
  busyElements.add(currentTarget);
  await act(work, done);
  busyElements.delete(currentTarget);
}

/** `key` identifies what it acts on, so that a redraw cannot pass its focus or a pending click to another target. */
export const button = (/** @type {string} */ text, /** @type {() => unknown} */ work, { kind = 'plain', done = '', disabled = false, key = text } = {}) =>
  h(`button.${kind}`, { type: 'button', 'data-key': key, disabled, onclick: (event) => actOnce(event, work, done) }, text);

export const isRerunning = (/** @type {Status} */ { rerun }) => rerun.number > 0 && rerun.status === null;

/** Runs tests again inside their run. */
export const rerunButton = (/** @type {string} */ text, /** @type {Status} */ status, /** @type {Values} */ what, kind = 'plain') =>
  button(text, () => post('rerun', what), { kind, disabled: status.live || isRerunning(status) });

/** @param {(string | [value: string, text: string])[]} options */
export function select(/** @type {string} */ label, options, /** @type {string} */ value, /** @type {(value: string) => unknown} */ choose) {
  const pairs = options.map((option) => (typeof option === 'string' ? [option, option] : option));
  if (!pairs.some(([one]) => one === value)) pairs.push([value, value]);
  return h('select', { 'aria-label': label, value, onchange: (event) => choose(event.target.value) },
    pairs.map(([one, text]) => h('option', { value: one }, text)));
}

/**
 * Sets the parameter `name` of the address.
 * @param {(string | [value: string, text: string])[]} options
 */
export const filter = (/** @type {string} */ name, options, value = here().params[name] ?? '') =>
  select(name, options, value, (chosen) => adjust({ [name]: chosen }));

export const search = (/** @type {string} */ placeholder) =>
  h('input.search', { type: 'search', placeholder, 'aria-label': placeholder, value: here().params.q ?? '', maxlength: 200,
    oninput: (event) => adjust({ q: event.target.value }) });

export function pager(/** @type {Status} */ status, /** @type {number} */ shown, /** @type {{total?: number, more?: boolean}} */ { total, more }) {
  const page = Number(here().params.page ?? 0), first = page * status.page_rows;
  const hasNext = more ?? first + shown < (total ?? 0);
  return (page > 0 || hasNext) && h('nav.pager', {},
    shown > 0 && quiet(`${number(first + 1)}–${number(first + shown)}${total === undefined ? '' : ` of ${number(total)}`}`),
    page > 0 && h('a.button', { href: changed({ page: page - 1 }) }, 'Previous'),
    hasNext && h('a.button', { href: changed({ page: page + 1 }) }, 'Next'));
}

/** Links that set the parameter `file`. */
export const fileTabs = (/** @type {string[]} */ names, /** @type {string} */ current) =>
  h('nav.tabs', {}, names.map((file) => h('a.mono', { href: changed({ file }), 'aria-current': file === current && 'true' }, file)));

export const testLink = (/** @type {number} */ run, /** @type {string} */ suite, /** @type {string} */ test) =>
  h('a.mono', { href: link('test', { run, suite, test }) }, test);

/** Tells the holder of a lock who is waiting for it. */
export const waiters = (/** @type {TestLock} */ lock, /** @type {string} */ user) =>
  lock.holder === user && lock.wanted_by.length > 0 &&
  h('p.banner.warn', {}, `${lock.wanted_by.join(' and ')} asked for the test ${lock.test}, which you have locked.`);

/** A field's `oninput`, which remembers what `stored` makes of its text. */
export const typedInto = (/** @type {string} */ key, /** @type {(text: string) => unknown} */ stored = (text) => text) =>
  (/** @type {any} */ event) => {
    remember(key, stored(event.target.value));
    refresh();
  };

/** Ctrl+Enter. */
export const onSaveKey = (/** @type {() => unknown} */ save, /** @type {string} */ done) => (/** @type {KeyboardEvent} */ event) => {
  if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) actOnce(event, save, done);
};
