import { describe, expect, it } from 'vitest';
import { CHROMIUM } from '../support/browser.js';
import { skipping } from '../support/needs.js';
import { browsing } from '../support/page.js';
import { eventually } from '../support/sandbox.js';
import { states, uneventful, wrongFlag } from '../support/stories.js';
import { story } from '../support/transcript.js';

const history = () => [
  states('From now on, always use pnpm, not npm.', { day: 1 }),
  ...[2, 10, 11].map((day) => wrongFlag({ day })),
  ...[3, 12].map((day) => wrongFlag({ day, folder: '/work/blog' })),
];

describe.skipIf(skipping(!CHROMIUM && 'there is no chromium on PATH'))('reading the page', () => {
  const { signedIn } = browsing(history);

  it('ranks projects, dates the trend, shows what each project shares, and draws nothing for an empty one', async () => {
    const lacksPython = (options) =>
      story(options)
        .says('Run the report')
        .runs('python x.py', { fails: 'bash: python: command not found', exitCode: 127 })
        .runs('python3 x.py');
    const stories = [
      ...history(),
      ...[4, 5, 6].map((day) => lacksPython({ day })),
      lacksPython({ day: 7, folder: '/work/blog' }),
      ...Array.from({ length: 10 }, () => story({ day: 12 }).says('Export it').runs('./shopctl export --table')),
    ];
    const { page, api, visit, sees } = await signedIn(stories, { timezoneId: 'UTC' });
    const panel = (name) => page.getByRole('region', { name });
    const pick = (name) => page.getByRole('combobox', { name: 'Project' }).selectOption(name);
    await sees('a point for each rule learned');
    await visit('Insights');
    const costs = await panel('Spent on repeats').locator('tbody tr').allInnerTexts();
    expect(costs.map((row) => row.split(/\s+/))).toEqual([
      ['shop', '4', '4', '480'],
      ['blog', '2', '2', '240'],
    ]);
    await sees('Mar 1, 2026 to Mar 12, 2026');
    await sees('too little data (0 uses', panel('Do lessons help?'));

    await pick('blog');
    await sees('for all projects · 1 call spent in 1 session here', panel('Costliest repeats'));
    const shared = panel('Recurring across projects').locator('details', { hasText: '--csv' });
    await shared.locator('summary').click();
    expect(await shared.locator('.quotes li').allInnerTexts()).toEqual([
      expect.stringMatching(/^blog\s+2 sessions.*unknown flag: --csv/s),
      expect.stringMatching(/^shop\s+3 sessions.*unknown flag: --csv/s),
    ]);

    await api('POST /v1/lessons', { text: 'Keep pages short', project: '/work/wiki' });
    await visit('Overview');
    await sees('for all projects · 1 session here', panel('Most repeated pitfalls'));
    await pick('wiki');
    await sees('No sessions yet', panel('Lessons over time'));
    expect(await page.locator('main').textContent()).not.toMatch(/NaN|undefined/);
  });

  it('finds sessions by day, gives each one day everywhere, and comes Back to the same spot', async () => {
    // At 09:00 UTC on 2 March it is still 1 March in Hawaii.
    const TZ = 'Pacific/Honolulu';
    const late = story({ id: 'late', day: 2 }).says('Work late');
    late.replies('Done.').records.at(-1).timestamp = '2026-03-02T11:00:00.000Z';
    const others = Array.from({ length: 70 }, (_, index) => uneventful({ day: index + 5 }));
    const { page, box, visit, click, sees, rowsAre } = await signedIn([late, ...others], { timezoneId: TZ });
    const project = page.getByRole('combobox', { name: 'Project' });
    await visit('Sessions');
    await project.selectOption('shop');
    await click('Next');
    await sees('51–71');
    await page.evaluate(() => scrollTo({ top: 500 }));
    await visit('Insights');
    await page.goBack();
    await sees('51–71');
    await eventually(async () => expect(await page.evaluate(() => scrollY)).toBe(500));
    await page.goBack();
    await sees('1–50');
    expect(await project.inputValue()).toBe('shop');

    await page.goto(`${page.url()}&offset=500`);
    await sees('This page is past the end');
    expect(await page.getByText('No sessions yet').count()).toBe(0);
    await click('Go to the first page');
    await sees('1–50');

    await page.getByLabel('Day').fill('2026-03-03');
    await sees('No session on that day');
    await page.getByLabel('Day').fill('2026-03-01');
    await rowsAre('Work late');
    await page.locator('.row', { hasText: 'Mar 1, 2026 to Mar 2, 2026' }).click();
    await sees(/Mar 1, 2026, 11:00.PM.*Mar 2, 2026, 1:00.AM/, page.getByRole('article'));
    expect((await box.cli(['report', 'late'], { env: { TZ } })).stdout).toContain('2026-03-01 to 2026-03-02');
    const { stdout } = await box.cli(['report', '--day', '2026-03-01'], { env: { TZ } });
    expect(stdout).toMatch(/^late +2026-03-01 to 2026-03-02 .*Work late\n$/);
  });

  it('suits a phone, and keeps a frozen or stopped daemon in sight however far it is scrolled', async () => {
    const phone = { viewport: { width: 340, height: 600 }, hasTouch: true, isMobile: true };
    const { page, visit, sees, pid, stop } = await signedIn(history(), phone);
    await page.getByRole('slider').first().locator('div').nth(1).tap();
    await sees('Week of Mar 2, 2026: 0 repeats in 2 sessions');

    await visit('Guards');
    await page.locator('.row').tap();
    await sees('It would have stopped');
    expect(await page.locator('.table').evaluate((table) => table.scrollWidth - table.clientWidth)).toBe(0);
    const controls = page.locator('button:visible, select:visible, nav a');
    const heights = await controls.evaluateAll((all) => all.map((each) => each.offsetHeight));
    expect(Math.min(...heights)).toBeGreaterThanOrEqual(44);

    await page.clock.install();
    await visit('Overview');
    await page.evaluate(() => scrollTo({ top: 900 }));
    process.kill(pid, 'SIGSTOP');
    await eventually(async () => {
      await page.clock.runFor(5000);
      expect(await page.getByRole('alert').allTextContents()).toEqual([expect.stringContaining('although it runs')]);
    });
    process.kill(pid, 'SIGCONT');
    await page.getByRole('alert').waitFor({ state: 'detached' });
    await stop();
    await sees('starts it', page.getByRole('alert'));
    expect(await page.evaluate(() => scrollY)).toBeGreaterThan(600);
    expect((await page.getByRole('alert').boundingBox()).y).toBeGreaterThanOrEqual(0);
  });
});
