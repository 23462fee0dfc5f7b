// Clicks through every screen. tests/end_to_end/serve_page.sh makes the campaigns, and starts this in their folder.

import assert from 'node:assert/strict';
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { test } from 'node:test';
import { launch } from './browser.js';

const { LINK, PAGE, EDGES_LINK, BOARDS_PAGE, FARM } = process.env;
const browser = await launch();
const page = await browser.newPage({ viewport: { width: 1400, height: 900 } });
page.setDefaultTimeout(60_000);
const faults = [];
page.on('pageerror', (error) => faults.push(error.message));
page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
page.on('request', (request) => request.url().includes('//127.0.0.1:') || faults.push(request.url()));
page.on('dialog', (dialog) => (dialog.type() === 'confirm' || faults.push(dialog.message())) && dialog.accept());

const run = (words, env = {}) => spawnSync(words[0], words.slice(1), { encoding: 'utf8', env: { ...process.env, ...env } });
const json = (...words) => JSON.parse(run(['shakedown', ...words, '--json']).stdout);
const read = (file) => readFileSync(file, 'utf8');
const follow = (name) => page.getByRole('link', { name, exact: true }).first().click();
const press = (name, within = page) => within.getByRole('button', { name, exact: true }).click();
const field = (name) => page.getByLabel(name, { exact: true });
const holding = (selector, hasText) => page.locator(selector, { hasText }).first();
const sees = (text, selector = 'main') => holding(selector, text).waitFor();
const seesNo = (text, selector = 'main') => holding(selector, text).waitFor({ state: 'detached' });
async function rerun(name, outcome) {
  await press(name);
  await sees(outcome, '.rerun .badge');
  await press('Close');
}
async function submit(hint, text) {
  await field(hint).fill(text);
  await field(hint).press('Enter');
}
async function clickAsSecondOfDoubleClick(locator) {
  await locator.hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
}

const campaign = json('findings', 'out'), { id } = campaign.findings[0];

await test('the printed link signs in, and its token leaves the address', async () => {
  await page.goto(PAGE);
  await sees('This server needs its token');
  await page.goto(LINK);
  await sees('Checks', '.figure');
  assert.equal(page.url(), `${PAGE}#/overview`);
  assert.deepEqual(await page.context().cookies(), []);
});

await test('the overview has the totals, the plots and the grid', async () => {
  await page.goto(PAGE);
  await sees(`Checks${campaign.checks}`, '.figure');
  assert.equal(await page.locator('svg.chart').count(), 2);
  await sees('2 failed in run 2', '.cell.bad');
  await holding('.cell', '1 finding').click();
  await sees('faulty-cc -O0 ×');
  await sees(id, 'tbody');
});

await test('findings are searched, filtered, triaged and downloaded', async () => {
  await page.keyboard.press('/');
  await page.keyboard.type('nothing like this');
  await sees('No finding matches');
  await page.locator('.search').fill(`wrong ${id}`);
  await sees(id, 'tbody');
  for (const key of ['Escape', 'j', 'Enter']) await page.keyboard.press(key);
  await sees('__builtin_clz', '.source');
  await sees('int', '.source .type');
  await sees(/Actual.*Expected/s, '.report');
  assert.equal(await page.locator('.output.good').textContent(), read(`out/findings/${id}/report.md`).match(/Expected:\n\n```\n(.*?)\n```/s)[1]);

  await field('State').selectOption('reported');
  await sees('Marked reported', 'footer');
  await field('Note').fill('<i>bug</i> 100%');
  await page.reload();
  await press('Save note');
  await sees('The note is saved', 'footer');

  const [download] = await Promise.all([page.waitForEvent('download'), press('Download repro ZIP')]);
  await download.saveAs(download.suggestedFilename());
  assert.equal(run(['unzip', `${id}.zip`]).status, 0);
  assert.equal(run([`${id}/repro.sh`], { FAULT: 'wrong' }).status, 1);
  assert.equal(run([`${id}/repro.sh`], { CC: 'gcc-12' }).status, 0);

  await follow('Findings');
  await field('state').selectOption('new');
  await sees('No finding matches');
  await field('state').selectOption('reported');
  await sees('<i>bug</i> 100%', 'tbody');
});

await test('Ctrl+Enter and a double click do not overwrite a concurrent edit of a note', async () => {
  const setNote = (note) => run(['sqlite3', '-cmd', '.timeout 10000', 'out/campaign.db', `UPDATE headings SET note = '${note}'`]);
  const getNote = () => run(['sqlite3', '-cmd', '.timeout 10000', 'out/campaign.db', 'SELECT note FROM headings']).stdout.trim();
  await page.goto(`${PAGE}#/finding?id=${id}`);
  await field('Note').fill('my note');
  setNote('their note');
  await sees('their note', '.banner pre');
  await Promise.all([page.waitForResponse('**/api/note'), field('Note').press('Control+Enter')]);
  assert.equal(getNote(), 'their note');
  assert.equal(await field('Note').inputValue(), 'my note');
  await clickAsSecondOfDoubleClick(page.getByRole('button', { name: 'Replace their note' }));
  await press('Dismiss');
  await seesNo('changed by someone else', 'footer');
  assert.equal(getNote(), 'their note');
  await press('Replace their note');
  await sees('The note is saved', 'footer');
  assert.equal(getNote(), 'my note');
  await field('Note').fill('my second note');
  await Promise.all([page.waitForResponse('**/api/note'), field('Note').press('Control+Enter')]);
  assert.equal(getNote(), 'my second note');
});

await test('two runs are compared, and failures are run again in place', async () => {
  await follow('Suites');
  await follow('Compare runs');
  await sees(/Newly failing 1.*suite\/breaks/s, '.card');
  await sees(/Newly passing 1.*suite\/heals/s, '.card');
  await follow('Suites');
  await follow('Run 2');
  await sees('2 failed', '.facts');
  writeFileSync('suite/breaks.c', 'int main(void) { return 0; }\n');
  await rerun('Rerun failures', 'the run has failures');
  await sees('4 passed1 failed', '.facts');
  await seesNo('breaks', '.results');
  await field('status').selectOption('passed');
  await page.locator('.search').fill('sums/');
  await seesNo('heals', '.results');
  await sees(/sums\/add.*sums\/carry/s, '.results');
  assert.equal(json('results', 'out', '--list').runs.length, 2);
});

await test('a test is edited under a lock, and its output stays text', async () => {
  await page.goto(`${PAGE}#/run?run=2`);
  await follow('<b>odd & name');
  await sees('<img src=x onerror=alert(1)>', '.result .output');
  assert.equal(await page.locator('main img, h1 b').count(), 0);
  await field('Your name').fill('second');
  run(['shakedown', 'lock', 'suite', '--test', '<b>odd & name', '--user', 'first']);
  await press('Edit');
  await sees('locked by first', 'footer');
  await field('Your name').fill('first');
  await sees('second asked for the test');
  await press('Release lock');
  await seesNo('Locked by');

  await press('Edit');
  await page.locator('.editor').fill('int main(void) {\n  return 0;\n}\n');
  assert.match(run(['shakedown', 'lock', 'suite']).stdout, /locked by first/);
  writeFileSync('suite/<b>odd & name.c', '/* theirs */\r\n');
  await sees('/* theirs */', '.banner');
  await page.locator('.editor').press('Control+Enter');
  await sees('changed by someone else', 'footer');
  assert.equal(read('suite/<b>odd & name.c'), '/* theirs */\r\n');
  await press('Replace their version');
  await sees('Saved', 'footer');
  assert.equal(read('suite/<b>odd & name.c'), 'int main(void) {\r\n  return 0;\r\n}\r\n');
  assert.equal(run(['shakedown', 'lock', 'suite']).stdout, '');
  await rerun('Rerun test', /^done$/);
  assert.equal(json('results', 'out').failed, 0);
});

await test('an edit that breaks the suite is refused, and is not lost', async () => {
  await page.goto(`${PAGE}#/test?suite=suite&test=sums/add`);
  await follow('sums/add.toml');
  await sees('timeout', '.source');
  await press('Edit');
  await page.locator('.editor').fill('timeuot = "9s"\n');
  await press('Save');
  await sees(/would not load.*timeuot/, 'footer');
  assert.equal(read('suite/sums/add.toml'), 'timeout = "5s"\n');
  assert.equal(await page.locator('.editor').inputValue(), 'timeuot = "9s"\n');
  await press('Cancel');
  await seesNo('Locked by');
});

await test('concepts are added, linked, run, copied and removed', async () => {
  const concepts = (view) => json('concepts', 'suite').views[view].map(({ name, concepts, count }) => [name, ...concepts, count]);
  const select = async (name) => {
    await page.locator('.graph').getByLabel(name).click();
    await sees(name, '.heading h2');
  };
  await follow('Concepts');
  await sees('no concepts yet');
  await submit('A new top concept', 'all');
  await page.getByText('Change this concept').click();
  await submit('A new concept', 'sums');
  await select('sums');
  await submit('A test, a folder or a glob', 'sums');
  await sees(/sums\/add1 passedsums\/carry1 passed/, 'tbody');
  await submit('An existing concept', 'all');
  await sees('cycle', 'footer');
  assert.deepEqual(concepts('main'), [['all', 'sums', 2], ['sums', 2]]);

  writeFileSync('suite/sums/carry.c', 'int main(void) { return 1; }\n');
  await rerun('Run tests', 'the run has failures');
  await sees('1 of 2 failing', '.node.bad');
  await press('Unlink all');
  await sees('0 tests', '.node');
  await select('all');
  await submit('An existing concept', 'sums');
  await seesNo('0 tests', '.node');
  await submit('Another view, old or new', 'other');
  await sees('copied', 'footer');
  await press('Remove concept');
  await seesNo('all', '.node');
  assert.deepEqual([concepts('main'), concepts('other')], [[['sums', 2]], [['all', 'sums', 2], ['sums', 2]]]);
  await field('View').selectOption('other');
  await select('all');
});

await test('a double click or a repeated Enter on a chip detaches one test', async () => {
  run(['shakedown', 'concepts', 'suite', 'add', 'chips']);
  run(['shakedown', 'concepts', 'suite', 'attach', 'chips', 'breaks', 'heals', 'sums/add', 'sums/carry']);
  const getChipButton = (name) => field(`Detach ${name}`);
  let postCount = 0;
  const countPost = (request) => (postCount += request.method() === 'POST' ? 1 : 0);
  page.on('request', countPost);
  await page.goto(`${PAGE}#/concepts?concept=chips`);
  await getChipButton('breaks').click();
  await seesNo('breaks', '.chip');
  await clickAsSecondOfDoubleClick(getChipButton('heals'));
  await getChipButton('sums/add').press('Enter');
  await seesNo('sums/add', '.chip');
  await page.keyboard.press('Enter');
  await page.waitForResponse('**/api/graph?*');
  page.off('request', countPost);
  assert.equal(postCount, 2);
  assert.deepEqual(await page.locator('.chip .mono').allTextContents(), ['heals', 'sums/carry']);
});

await test('benchmarks are plotted', async () => {
  await follow('Benchmarks');
  await sees(/sha256.*worse/, 'tbody');
  assert.equal(await page.locator('.chart circle').count(), 2);
  assert.match(await page.locator('.chart circle.bad').textContent(), /^\+.*a change\ngcc-12 -O0\nat -O0/);
});

await test('the page follows a campaign as it runs', async () => {
  await page.keyboard.press('1');
  await sees('Idle');
  const fuzz = spawn('shakedown', ['fuzz', '--config', 'faulty-cc -O0', '--target', 'host', '--time', '2m', '--jobs', '1', '--out', 'out']);
  try {
    await sees('running', 'header');
    await sees(' left', '.figure');
    await seesNo(`Checks${campaign.checks}of`, '.figure');
  } finally {
    fuzz.kill('SIGINT');
    await once(fuzz, 'exit');
  }
  await sees('Idle');
});

await test('behind a token, workers and boards are taken out and put back', async () => {
  await page.goto(`${BOARDS_PAGE}#/workers`);
  await submit('Token', 'a guess');
  await sees('That token is wrong');
  await submit('Token', read('token').trim());
  const farm = () => json('workers', '--farm', FARM).workers[0];
  for (const [name, isOut] of [
    [/^one/, () => farm().is_out],
    [/^farm-board/, () => farm().devices[0].is_out],
    [/^bench-board/, () => run(['sqlite3', 'boards/campaign.db', 'SELECT is_out FROM devices']).stdout === '1\n'],
  ])
    for (const [order, health] of [['Take out', 'taken out'], ['Put back', 'well']]) {
      await press(order, holding('tr', name));
      await holding('tr', name).getByText(health).waitFor();
      assert.equal(isOut(), order === 'Take out');
    }
});

await test('a rerun goes to the farm only if its run was there', async () => {
  const done = () => json('workers', '--farm', FARM).workers[0].done;
  await page.goto(`${BOARDS_PAGE}#/run?run=1`);
  await rerun('Rerun suite', /^done$/);
  assert.equal(done(), 0);
  assert.equal(json('run', 'suite/heals.c', '--farm', FARM, '--config', 'gcc-12', '--target', 'host', '--out', 'boards').passed, 1);
  await page.goto(`${BOARDS_PAGE}#/run?run=2`);
  await sees('Run 2', 'h1');
  await press('Rerun suite');
  await sees(/on the farm.*1 passed/s, '.rerun');
});

await test('a mismatch is a warning, and blames no compiler', async () => {
  await page.goto(EDGES_LINK);
  await sees('1 finding', '.cell.warn');
  await follow('Findings');
  await field('kind').selectOption('mismatch');
  await sees('mismatch', 'tbody .badge.warn');
  await page.locator('tbody a').click();
  await sees('Nothing proves', '.banner.warn');
  assert.equal(await page.locator('main .bad, main .output.good').count(), 0);
});

await test('runs that share no config are not shown as unchanged', async () => {
  await follow('Suites');
  await follow('Compare runs');
  await sees('share no config', '.banner');
  assert.equal(await page.getByText('None.').count(), 0);
});

await test('no script failed, and nothing was asked of another host', () => assert.deepEqual(faults, []));
await browser.close();
