import { get } from './api.js';
import { h } from './dom.js';
import { labelOf, moment, number } from './format.js';
import { changed, link } from './route.js';
import { badge, card, empty, filter, heading, mono, pager, quiet, search, table } from './widgets.js';

export const findingsTable = (/** @type {Answers['findings']['rows']} */ rows) =>
  table(['Finding', 'Kind', 'First hit under', 'Hits>', 'State', 'Found>'], rows.map((row) => [
    [h('a', { href: link('finding', { id: row.id }) }, row.signature),
      h('div.quiet.clip', {}, mono(row.id), row.note !== '' && ` · ${row.note}`)],
    badge(row.kind),
    h('div.mono.clip.narrow', { title: labelOf(row) }, labelOf(row)),
    number(row.hits),
    h('span.badges', {}, badge(row.state), row.fixed !== 0 && badge('fixed')),
    h('span.quiet.whole', {}, moment(row.found))]));

/** @type {Page} */
export async function findings(params, status) {
  const list = await get('findings', params);
  if (list.kinds.length === 0)
    return [heading('Findings'), card('', empty('Nothing has been found. Findings appear here as soon as they are reduced.', `shakedown fuzz --out ${status.name}`))];
  return [
    heading(['Findings ', quiet(number(list.total))]),
    h('div.filters', {},
      search('Search ids, signatures, configs and notes'),
      filter('kind', [['', 'Any kind'], ...list.kinds]),
      filter('target', [['', 'Any target'], ...list.targets]),
      filter('state', [['', 'Any state'], ...list.states]),
      filter('status', [['', 'Open and fixed'], 'open', 'fixed']),
      filter('order', [['', 'Newest first'], ['oldest', 'Oldest first'], ['hits', 'Most hits first']]),
      params.label !== undefined && h('a.button.mono', { href: changed({ label: '' }), title: 'Show every config' }, `${params.label} ×`)),
    card('', list.rows.length > 0 ? findingsTable(list.rows) : empty('No finding matches.'), pager(status, list.rows.length, list)),
  ];
}
