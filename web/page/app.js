// The frame around the screens. A screen is a function of the address and of the server's answers, and is drawn again
// whenever either may have changed.

import { get, notice, post, Refusal } from './api.js';
import { benchmarks } from './benchmarks.js';
import { concepts } from './concepts.js';
import { h, patch } from './dom.js';
import { finding } from './finding.js';
import { findings } from './findings.js';
import { ignoreRepeatedInput, onKey } from './keys.js';
import { recall, remember } from './memory.js';
import { overview } from './overview.js';
import { here, link, refresh } from './route.js';
import { compare, run, runs } from './runs.js';
import { test } from './test.js';
import { badge, button, card, empty, isRerunning, mono, quiet } from './widgets.js';
import { workers } from './workers.js';

/** @type {[title: string, screens: Record<string, Page>][]} a tab opens its first screen */
const tabs = [
  ['Overview', { overview }],
  ['Findings', { findings, finding }],
  ['Suites', { runs, run, compare, test }],
  ['Concepts', { concepts }],
  ['Workers', { workers }],
  ['Benchmarks', { benchmarks }],
];
const tabOf = (/** @type {string} */ screen) => tabs.find(([, screens]) => Object.hasOwn(screens, screen));

const header = (/** @type {Status | undefined} */ status) => [
  h('a.brand', { href: link('overview') }, h('img', { src: 'icon.svg', alt: '' }), 'shakedown'),
  h('nav', {}, tabs.map((tab, at) => h('a', {
    href: link(Object.keys(tab[1])[0]), title: `Key ${at + 1}`, 'aria-current': tab === tabOf(here().screen) && 'page' }, tab[0]))),
  status && h('span.tools', {}, mono(status.name), status.live ? badge('passed', 'running') : badge('idle')),
];

let hiddenRerun = -1;
function rerunPanel(/** @type {Status['rerun']} */ { number, title, output, status }) {
  if (hiddenRerun < 0 || hiddenRerun > number) hiddenRerun = status === null ? 0 : number;
  return number > hiddenRerun && h('section.card.rerun', { 'aria-label': 'Rerun' },
    h('div.tools', {},
      status === null ? badge('new', 'running') : [badge('passed', 'done'), badge('failed', 'done; the run has failures')][status] ?? badge('not-run', 'not finished'),
      h('span.mono.clip', { title }, title),
      status === null ? button('Stop', () => post('stop')) : button('Close', () => (hiddenRerun = number))),
    output !== '' && h('div.tail', {}, h('pre.output', {}, output)));
}

const noticePanel = () => notice.text !== '' && Date.now() < notice.until &&
  h(notice.failed ? 'div.banner.bad' : 'div.banner.good', { role: notice.failed ? 'alert' : 'status' },
    notice.text, notice.failed && button('Dismiss', () => {}));

function signIn() {
  const onsubmit = (/** @type {any} */ event) => {
    event.preventDefault();
    remember('token', event.target.elements[0].value.trim());
    refresh();
  };
  return card('This server needs its token',
    h('form.ask', { onsubmit }, h('input', { type: 'password', 'aria-label': 'Token', required: true }), h('button.primary', {}, 'Sign in')),
    h('p', {}, recall('token') ? badge('failed', 'That token is wrong, or the server has restarted.') : '', ' ', quiet('Open the link that shakedown serve printed, or enter the token from its --token-file.')));
}

/** Stores the token of a link such as /#token=abc, and removes it from the address. A browser sends no fragment. */
function storeLinkToken() {
  const [, token] = location.hash.match(/^#token=(\w+)$/) ?? [];
  if (token === undefined) return;
  remember('token', token);
  history.replaceState(null, '', link('overview'));
}

let latest = 0, timer = 0, shown = { screen: '', params: /** @type {Params} */ ({}) };

async function draw() {
  storeLinkToken();
  const turn = ++latest, { screen, params } = here(), tab = tabOf(screen);
  clearTimeout(timer);
  /** @type {Status | undefined} */
  let status;
  /** @type {Child} */
  let content;
  let failure = -1;
  try {
    status = await get('status');
    if (turn !== latest) return;
    patch('header', header(status));
    if (screen !== shown.screen) document.body.classList.add('loading');
    content = tab ? await tab[1][screen](params, status) : card('', empty('There is no such screen.'));
  } catch (error) {
    failure = error instanceof Refusal ? error.status : 500;
    content = failure === 401 ? signIn() : h('p.banner.bad', { role: 'alert' }, error instanceof Error ? error.message : `${error}`);
  }
  if (turn !== latest) return;
  document.body.classList.remove('loading');
  document.title = [tab?.[0], status?.name, 'shakedown'].filter(Boolean).join(' · ');
  patch('header', header(status));
  // While the server is away, what it last said stays on the screen.
  if (failure !== 0 || screen !== shown.screen) patch('main', h('div', { 'data-key': screen }, failure === 0 ? '' : content));
  patch('footer', [h('div', {}, failure === 0 ? content : noticePanel()), status && rerunPanel(status.rerun)]);
  if (screen !== shown.screen || params.page !== shown.params.page) scrollTo(0, 0);
  if (params.concept !== shown.params.concept) document.querySelector('.node[aria-current]')?.scrollIntoView({ block: 'nearest' });
  shown = { screen, params };
  if (failure !== 401) timer = setTimeout(() => document.hidden || draw(), status && isRerunning(status) ? 700 : 2500);
}

addEventListener('hashchange', () => {
  notice.text = '';
  draw();
});
addEventListener('refresh', draw);
addEventListener('visibilitychange', draw);
addEventListener('keydown', onKey);
for (const type of ['click', 'keydown']) addEventListener(type, ignoreRepeatedInput, { capture: true });
draw();
