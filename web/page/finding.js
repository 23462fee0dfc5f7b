import { act, downloadZip, get, post } from './api.js';
import { code } from './code.js';
import { h } from './dom.js';
import { counted, moment, number, sum } from './format.js';
import { recall, remember } from './memory.js';
import { report } from './report.js';
import { badge, button, card, fileTabs, heading, mono, onSaveKey, quiet, select, table, typedInto } from './widgets.js';

function triage(/** @type {Finding} */ { id, note, state, states }) {
  const key = `note ${id}`;
  /** @type {() => {text: string, before: string}} */
  const draft = () => recall(key) ?? { text: note, before: note };
  const isBehind = draft().before !== note;
  /** The server refuses unless its note is still `before`. */
  const saveOver = async (/** @type {string} */ before) => {
    const { text } = draft();
    await post('note', { id, note: text, before });
    remember(key, draft().text === text ? null : { text: draft().text, before: text });
  };
  const save = () => saveOver(draft().before), done = 'The note is saved.';
  const oninput = typedInto(key, (text) => ({ ...draft(), text }));
  return card('Triage',
    h('textarea', { 'aria-label': 'Note', rows: 3, placeholder: 'A note for the team, such as a link to the bug report',
      value: draft().text, oninput, onkeydown: onSaveKey(save, done) }),
    isBehind && h('div.banner.warn', {}, 'Someone else has since changed the note to:', h('pre', {}, note),
      h('p', {}, button('Replace their note', () => saveOver(note), { kind: 'danger', done, key: note }))),
    h('div.tools', {},
      select('State', states, state, (chosen) => act(() => post('state', { id, state: chosen }), `Marked ${chosen}.`)),
      button('Save note', save, { done, disabled: isBehind || draft().text === note }),
      recall(key) !== null && button('Discard', () => remember(key, null))));
}

/** @type {Page} */
export async function finding({ id, file }) {
  const one = await get('finding', { id });
  const isMismatch = one.kind === 'mismatch';
  const names = [...new Set([...one.sources, ...Object.keys(one.files)])];
  const shown = file !== undefined && names.includes(file) ? file : names[0], text = one.files['report.md'] ?? '';
  return [
    heading(one.signature,
      navigator.clipboard && button('Copy report', () => navigator.clipboard.writeText(text), { done: 'The report is copied.' }),
      button('Download repro ZIP', () => downloadZip(one.id), { kind: 'primary' })),
    h('p.facts', {}, badge(one.kind), one.fixed !== 0 && badge('fixed'), mono(one.id), quiet(one.target),
      quiet(counted(sum(one.hits.map(({ count }) => count)), 'hit')), one.found !== null && quiet(`found ${moment(one.found)}`)),
    isMismatch && h('p.banner.warn', {}, 'The results differ. Nothing proves that a compiler is at fault: the program may have undefined or unspecified behaviour.'),
    h('div.columns', {},
      h('div', {},
        card('', fileTabs(names, shown), code(shown, one.files[shown])),
        triage(one),
        one.hits.length > 0 && card('', table(['Hit under', 'Times>'], one.hits.map(({ label, count }) => [mono(label), number(count)])))),
      h('div', {}, h('section.card.report', {}, report(text, isMismatch)))),
  ];
}
