// The farm's workers and their boards, and this machine's boards.

import { get, post } from './api.js';
import { h } from './dom.js';
import { number } from './format.js';
import { badge, bar, button, card, empty, heading, mono, quiet, table } from './widgets.js';

const health = (/** @type {Health} */ { is_out, trouble }) =>
  [is_out ? badge('taken out') : trouble ? badge('failed', 'in trouble') : badge('well'), trouble !== '' && h('div.quiet', {}, trouble)];

const toggle = (/** @type {string} */ call, /** @type {Health} */ { name, is_out }) =>
  button(is_out ? 'Put back' : 'Take out', () => post(call, { name, order: is_out ? 'put-back' : 'take-out' }), { key: `${call} ${name}` });

const workersTable = (/** @type {FarmWorker[]} */ all) =>
  table(['Worker', 'Health', 'Busy', 'Done>', 'Compilers', 'Targets', '>'], all.map((one) => [
    [h('b', {}, one.name), h('div.quiet.whole', {}, `${one.version}${one.allows_commands ? ', allows commands' : ''}`)],
    health(one),
    [`${one.busy} of ${one.jobs}`, bar([['accent', one.busy / one.jobs]])],
    number(one.done),
    h('span.badges', {}, Object.entries(one.compilers).map(([name, { version, hash }]) =>
      h('span.badge.plain', { title: `${version}, hash ${hash}` }, name))),
    Object.keys(one.targets).join(', '),
    toggle('worker', one)]));

/** @type {Page} */
export async function workers() {
  const [farm, own] = await Promise.all([get('workers'), get('devices')]);
  const boards = [
    ...own.map((device) => ({ device, at: 'this machine', call: 'device' })),
    ...farm.workers.flatMap(({ name, devices }) => devices.map((device) => ({ device, at: name, call: 'worker' })))];
  return [
    heading('Workers and boards'),
    card(['Workers ', quiet(mono(farm.farm))],
      farm.trouble ? h('p.banner.bad', {}, farm.trouble)
        : !farm.farm ? empty('This campaign runs on one machine. To watch a farm, name it.', 'shakedown serve DIR --farm nats://HOST')
          : farm.workers.length === 0 ? empty('No worker is on the farm.', `shakedown worker --farm ${farm.farm}`)
            : workersTable(farm.workers)),
    card('Boards', boards.length === 0 ? empty('There are no boards. A campaign or a worker gets them from a file.', '--devices FILE')
      : table(['Board', 'Health', 'Target', 'Tags', 'At', '>'], boards.map(({ device, at, call }) =>
        [h('b', {}, device.name), health(device), device.target, device.tags?.join(', '), at, toggle(call, device)]))),
  ];
}
