// A finding's report.md, which has only headings, paragraphs, fenced blocks and tables.

import { h } from './dom.js';
import { badge, table } from './widgets.js';

const inline = (/** @type {string} */ text) =>
  text.split(/`([^`]+)`/).map((part, at) => (at % 2 === 1 ? h('code', {}, part) : part));

const cell = (/** @type {string} */ text, /** @type {boolean} */ isMismatch) =>
  text === '**fails**' ? (isMismatch ? badge('mismatch', 'differs') : badge('failed', 'fails'))
    : text === 'passes' ? badge('passed', text) : inline(text);

function tableOf(/** @type {string} */ text, /** @type {boolean} */ isMismatch) {
  const [titles, , ...rows] = text.trim().split('\n').map((row) => row.split('|').slice(1, -1).map((one) => one.trim()));
  return table(titles, rows.map((row) => row.map((text) => cell(text, isMismatch))));
}

const blocks = /^(?<fence>`{3,})(?<language>.*)\n(?<fenced>[^]*?)\n\k<fence>$|^(?<level>#+) (?<title>.*)|(?<rows>(?:^\|.*\n?)+)|(?<prose>(?:^.+\n?)+)/gm;

/** Without its title and its sources, which the screen shows elsewhere. A mismatch marks no result as right or wrong. */
export function report(/** @type {string} */ text, /** @type {boolean} */ isMismatch) {
  return [...text.matchAll(blocks)].map(({ groups: { language, fenced, level, title, rows, prose } = {} }) => {
    if (language === 'c' || language === 'c++' || level === '#') return null;
    if (language === 'console') return [h('h2', {}, isMismatch ? 'Result' : 'Actual'), h(isMismatch ? 'pre.output.warn' : 'pre.output.bad', {}, fenced)];
    if (language === 'asm') return h('pre.output', {}, fenced);
    if (fenced !== undefined) return h(isMismatch ? 'pre.output' : 'pre.output.good', {}, fenced);
    if (title !== undefined) return h('h2', {}, isMismatch && title === 'Guilty pass' ? 'First pass that differs' : title);
    if (rows !== undefined) return tableOf(rows, isMismatch);
    if (prose.trim() === 'Expected:') return h('h2', {}, isMismatch ? 'Reference result' : 'Expected');
    return !/^`[^`]+`:\s*$/.test(prose) && h('p', {}, inline(prose));
  });
}
