// A suite's graph of concepts, and the one that is selected.

import { get, post } from './api.js';
import { h } from './dom.js';
import { counted } from './format.js';
import { drawGraph } from './graph.js';
import { recall, remember, userOf } from './memory.js';
import { adjust, changed, link } from './route.js';
import {
  actOnce, badge, button, card, countBadges, empty, heading, pager, quiet, rerunButton, select, table, testLink, typedInto, waiters,
} from './widgets.js';

/** One field and its button. What is typed stays until `submit` succeeds. */
function ask(/** @type {string} */ verb, /** @type {string} */ hint, /** @type {(text: string) => Promise<unknown>} */ submit,
             /** @type {string[]} */ choices = [], done = '') {
  const key = `concepts ${verb}`, list = `choices-${verb.replaceAll(' ', '-')}`;
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    actOnce(event, async () => {
      await submit((recall(key) ?? '').trim());
      remember(key, null);
    }, done);
  };
  const oninput = typedInto(key);
  return h('form.ask', { onsubmit },
    h('input', { placeholder: hint, 'aria-label': hint, required: true, pattern: '.*\\S.*', autocomplete: 'off', value: recall(key) ?? '', oninput, list }),
    h('datalist', { id: list }, choices.map((choice) => h('option', {}, choice))),
    h('button', {}, verb));
}

const editor = (/** @type {Graph} */ { run, suite, view }) =>
  (/** @type {string} */ action, /** @type {string} */ name, operand = '') => post('concept', { run, suite, view, action, name, operand });

function chips(/** @type {string} */ title, /** @type {string[]} */ names, /** @type {string} */ verb,
               /** @type {(name: string) => Promise<unknown>} */ remove) {
  return names.length > 0 && h('p.chips', {}, quiet(title), names.map((name) => h('span.chip', { 'data-key': name },
    verb === 'Unlink' ? h('a', { href: changed({ concept: name }) }, name) : h('span.mono', {}, name),
    h('button', { 'aria-label': `${verb} ${name}`, title: verb, onclick: (event) => actOnce(event, () => remove(name)) }, '×'))));
}

function selection(/** @type {Graph} */ graph, /** @type {Concept} */ own, /** @type {Status} */ status) {
  const { run, suite, view } = graph, { name } = own, edit = editor(graph), what = { run, suite, view, concept: name };
  const parents = graph.concepts.filter((other) => other.concepts.includes(name)).map((other) => other.name);
  const others = graph.concepts.map((other) => other.name).filter((other) => other !== name && !own.concepts.includes(other));
  const remove = async () => {
    if (!confirm(`Remove the concept ${name}? Its subconcepts and its tests stay.`)) return;
    await edit('remove', name);
    adjust({ concept: '' });
  };
  return [
    card('',
      h('div.heading', {}, h('h2', {}, `${name} `, quiet(counted(own.count, 'test'))), h('div.tools', {},
        own.failing > 0 && rerunButton('Run failures', status, { ...what, failed: 'yes' }),
        own.count > 0 && rerunButton('Run tests', status, what, 'primary'))),
      chips('Under', parents, 'Unlink', (parent) => edit('unlink', parent, name)),
      chips('Subconcepts', own.concepts, 'Unlink', (child) => edit('unlink', name, child)),
      chips('Own tests', own.patterns, 'Detach', (pattern) => edit('detach', name, pattern)),
      h('details', {}, h('summary', {}, 'Change this concept'),
        ask('Add subconcept', 'A new concept', (child) => edit('add', child, name)),
        ask('Link', 'An existing concept', (child) => edit('link', name, child), others),
        ask('Attach', 'A test, a folder or a glob', (pattern) => edit('attach', name, pattern)),
        ask('Copy subgraph', 'Another view, old or new', (to) => edit('copy', name, to),
          graph.views.filter((other) => other !== view), 'The subgraph is copied.'),
        button('Remove concept', remove, { kind: 'danger' }))),
    card('',
      graph.tests.length === 0 ? empty('It has no tests yet.') : table(['Test', `In run ${run}>`], graph.tests.map(({ id, counts, lock }) => [
        [testLink(run, suite, id), lock && [' ', badge('', `locked by ${lock.holder}`)]],
        Object.keys(counts).length > 0 ? countBadges(counts) : quiet('no result')])),
      pager(status, graph.tests.length, { total: own.count })),
  ];
}

/** @type {Page} */
export async function concepts(params, status) {
  const graph = await get('graph', params);
  if (!graph)
    return [heading('Concepts'), card('', empty('Concepts belong to suites, and none has been run in this campaign.', `shakedown run SUITE --out ${status.name}`))];
  const own = graph.concepts.find(({ name }) => name === params.concept);
  const add = async (/** @type {string} */ name) => {
    await editor(graph)('add', name);
    adjust({ concept: name });
  };
  return [
    heading('Concepts',
      quiet('suite'), select('Suite', graph.suites, graph.suite, (suite) => location.assign(link('concepts', { suite }))),
      quiet('view'), select('View', graph.views, graph.view, (view) => adjust({ view, concept: '' })),
      ask('Add concept', 'A new top concept', add)),
    graph.wanted.map((lock) => waiters(lock, userOf(status))),
    graph.concepts.length === 0
      ? card('', empty('This view has no concepts yet. Add one, and then attach tests to it.'))
      : h('div.columns.wide', {},
        h('div', {}, card('', drawGraph(graph.concepts, own?.name))),
        h('div', {}, own ? selection(graph, own, status) : card('', empty('Select a concept to see its tests, run them, or change it.')))),
  ];
}
