// For bench/page-latency: the time in Chromium from following a link to the next frame that shows its screen.

import('../tests/web/browser.js').then(async ({ launch }) => {
  const screens = process.argv.slice(2), browser = await launch(), page = await browser.newPage();
  await page.goto(process.env.LINK);
  await page.getByRole('link', { name: 'Workers', exact: true }).click();
  await page.getByRole('heading', { name: 'Workers and boards' }).waitFor();
  const times = screens.map(() => []);
  for (let round = 0; round < 5; ++round)
    for (const [at, screen] of screens.entries())
      times[at].push(await page.evaluate((screen) => new Promise((done) => {
        const start = performance.now(), observer = new MutationObserver(() => {
          observer.disconnect();
          requestAnimationFrame(() => setTimeout(() => done(Math.round(performance.now() - start))));
        });
        observer.observe(document.querySelector('main'), { childList: true });
        location.hash = `#/${screen}`;
      }), screen));
  for (const [at, own] of times.entries())
    console.log(screens[at].padEnd(34), ...[own[0], own.sort((a, b) => a - b)[2], own[4]].map((time) => `${time}`.padStart(6)));
  await browser.close();
});
