// One test: its files, which can be edited under a lock, and its results.

import { get, post } from './api.js';
import { code } from './code.js';
import { h } from './dom.js';
import { duration } from './format.js';
import { recall, remember, userOf } from './memory.js';
import { changed, link } from './route.js';
import {
  badge, button, card, countBadges, empty, fileTabs, heading, mono, onSaveKey, quiet, rerunButton, table, typedInto, waiters,
} from './widgets.js';

/** @typedef {{text: string, version: string, keepsLock: boolean}} Draft */

function fileCard(/** @type {Test} */ one, /** @type {string} */ id, /** @type {TestFile} */ file, /** @type {Status} */ status) {
  const keyOf = (/** @type {TestFile} */ { name }) => JSON.stringify(['file', status.name, one.suite, id, name]), key = keyOf(file);
  const order = (/** @type {string} */ name, /** @type {Values} */ values) =>
    post(name, { run: one.run, suite: one.suite, test: id, user: userOf(status), ...values });
  /** @type {Draft | null} */
  const draft = recall(key);
  /** @type {Draft[]} */
  const otherDrafts = one.files.flatMap((other) => (other === file ? [] : recall(keyOf(other)) ?? []));
  const isMine = one.lock?.holder === userOf(status), isBehind = draft !== null && draft.version !== file.version;

  const begin = async () => {
    await order('lock', { action: 'lock' });
    // A <textarea> has only LF.
    remember(key, { text: file.text.replaceAll('\r\n', '\n'), version: file.version, keepsLock: otherDrafts[0]?.keepsLock ?? isMine });
  };
  const end = async () => {
    remember(key, null);
    if (isMine && !draft?.keepsLock && otherDrafts.length === 0) await order('lock', { action: 'release' });
  };
  /** The server refuses unless the file still has `version`. */
  const saveOver = async (/** @type {string} */ version) => {
    const { text } = recall(key);
    await order('file', { name: file.name, version, text: file.text.includes('\r\n') ? text.replaceAll('\n', '\r\n') : text });
    await end();
  };
  const save = () => saveOver(recall(key).version);
  const cancel = () => (recall(key).text === file.text.replaceAll('\r\n', '\n') || confirm('Discard your changes?')) && end();

  return card('',
    fileTabs(one.files.map(({ name }) => name), file.name),
    draft ? h('textarea.editor', { 'aria-label': file.name, 'data-key': key, spellcheck: 'false', wrap: 'off', value: draft.text,
      rows: Math.min(30, Math.max(12, draft.text.split('\n').length + 1)),
      oninput: typedInto(key, (text) => ({ ...draft, text })), onkeydown: onSaveKey(save, 'Saved.') })
      : file.withheld ? empty(file.withheld) : code(file.name, file.text),
    isBehind && h('div.banner.warn', {}, 'Someone else has since changed the file to:', code(file.name, file.text),
      h('p', {}, button('Replace their version', () => saveOver(file.version), { kind: 'danger', done: 'Saved.', key: file.version }))),
    h('div.tools', {},
      draft ? [button('Save', save, { kind: 'primary', done: 'Saved.', disabled: isBehind }), button('Cancel', cancel)]
        : file.editable ? button('Edit', begin) : !file.withheld && quiet('Only UTF-8 text can be edited here.'),
      one.lock && quiet(`Locked by ${one.lock.holder} since ${one.lock.since}`),
      one.lock && !draft && (isMine ? button('Release lock', () => order('lock', { action: 'release' }))
        : button('Break lock', () => confirm(`Break the lock of ${one.lock?.holder}?`) && order('lock', { action: 'break' }), { kind: 'danger' })),
      h('label.user', {}, quiet('You are'),
        h('input', { 'aria-label': 'Your name', value: userOf(status), maxlength: 50, disabled: draft !== null, oninput: typedInto('user') }))));
}

const result = (/** @type {Test['results'][0]} */ row) =>
  h('div.result', {},
    h('p.facts', {}, badge(row.status), mono(row.config), quiet(duration(row.seconds)),
      row.finding && h('a', { href: link('finding', { id: row.finding }) }, `finding ${row.finding}`)),
    row.detail !== '' && h('p', {}, row.detail),
    row.input !== '' && h('p', {}, 'With ', h('code', {}, row.input)),
    row.log !== '' && h('pre.output', {}, row.log));

/** @type {Page} */
export async function test({ run, suite, test: id = '', file }, status) {
  const one = await get('test', { run, suite, test: id });
  const shown = one.files.find(({ name }) => name === file) ?? one.files[0];
  return [
    heading([quiet(`${one.suite}/`), id],
      h('a.button', { href: link('run', { run: one.run }) }, `All of run ${one.run}`),
      shown && rerunButton('Rerun test', status, { run: one.run, suite: one.suite, test: id }, 'primary')),
    one.trouble !== '' && h('p.banner.bad', {}, one.trouble),
    h('div', {}, one.lock && waiters(one.lock, userOf(status))),
    h('div.columns', {},
      h('div', {}, shown && fileCard(one, id, shown, status)),
      h('div', {},
        card(`Results in run ${one.run}`, one.results.length > 0 ? one.results.map(result) : empty('It has no result in this run.')),
        one.history.length > 1 && card('', table(['History', ''], one.history.map((past) =>
          [h('a', { href: changed({ run: past.run }) }, `Run ${past.run}`), countBadges(past.counts)]))))),
  ];
}
