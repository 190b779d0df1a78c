import { describe, expect, it, onTestFinished } from 'vitest';
import { CHROMIUM, launchBrowser } from '../support/browser.js';
import { skipping } from '../support/needs.js';
import { browsing } from '../support/page.js';
import { eventually, sandbox } from '../support/sandbox.js';
import { story } from '../support/transcript.js';

const PHONE = { width: 390, height: 700 };
const ERROR = 'FAIL a.test.js > husky <b id=bold>adds</b> up';

describe.skipIf(skipping(!CHROMIUM && 'there is no chromium on PATH'))('search on the page, in Chromium', () => {
  const { signedIn } = browsing();

  it('gives lessons and marked passages, filters them, and opens the turns around one', async () => {
    const box = sandbox();
    const failing = story({ day: 20, folder: '/work/blog' })
      .says('Make the checks pass')
      .runs('npm test', { fails: ERROR })
      .edits('src/sum.js')
      .runs('npm test', { prints: '3 passed' });
    box.write(story().says('From now on, always prefer tabs in husky scripts.'), failing);
    const { api } = await box.serve();
    await api('POST /v1/sync', {});
    const [{ id }] = (await api('GET /v1/lessons', { kind: 'semantic' })).lessons;
    await api('PATCH /v1/lessons/:id', { id, text: 'Always prefer tabs.' });
    const browser = await launchBrowser();
    onTestFinished(() => browser.close());
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    await page.goto((await box.cli(['ui', '--print'])).stdout.trim());
    await page.getByRole('heading', { name: 'Overview' }).waitFor();
    const shows = (selector, ...parts) =>
      eventually(async () =>
        expect((await page.locator(selector).allTextContents()).sort()).toEqual(
          parts.map((part) => expect.stringContaining(part)),
        ),
      );

    await page.keyboard.press('/');
    await page.locator('input:focus').fill('what went wrong with husky?');
    await shows('.passage', ERROR, 'in husky scripts');
    await shows('.passage mark', 'husky', 'husky');
    await page.getByRole('region', { name: 'Lessons' }).getByText('prefer tabs').waitFor();
    expect(await page.locator('.split-list h3').allTextContents()).toEqual(['Lessons', 'Passages']);

    await page.getByLabel('To', { exact: true }).fill('2026-03-10');
    await shows('.passage', 'in husky scripts');
    await page.getByLabel('To', { exact: true }).fill('');
    await page.getByLabel('Speaker').selectOption('tool');
    await shows('.passage', ERROR);
    await shows('.ending', 'Then npm test worked, after editing src/sum.js.');
    await shows('.row .meta', 'An error · blog · Mar');

    await page.locator('.passage').click();
    await shows('.resume', `cd '/work/blog' && claude --resume '${failing.id}'`);
    await page.reload();
    await shows('.turns [aria-current=true] .turn', ERROR);
    await page.getByRole('region', { name: 'Turns' }).getByText('Make the checks pass').waitFor();
    expect(await page.locator('#bold').count()).toBe(0);
    await page.getByLabel('Project').selectOption('shop');
    await page.getByText('No passage matches').waitFor();
    await box.cli(['config', 'historyDays', '0']);
    await page.reload();
    await page.getByText('No passages are kept.').waitFor();

    await page.getByRole('link', { name: 'Lessons' }).click();
    await page.getByLabel('Search lessons').fill('PR');
    await page.getByText('No lesson matches').waitFor();
    await page.getByLabel('Search lessons').fill('husky');
    await shows('.row-text', 'prefer tabs');
    expect(faults).toEqual([]);
  });

  it('brings the opened passage into sight on a phone', async () => {
    const told = story().says('Look at the checkout page');
    for (const step of [1, 2, 3, 4]) told.replies(`Step ${step}. ${'Nothing of note here. '.repeat(15)}`);
    const { page, press } = await signedIn([told.replies('It was the quokka.')], { viewport: PHONE });
    await press('/');
    await page.locator('input:focus').fill('quokka');
    await page.locator('.passage').click();
    const { y, height } = await page.locator('.turns [aria-current=true] .turn').boundingBox();
    expect(y).toBeGreaterThan(0);
    expect(Math.floor(y + height)).toBeLessThanOrEqual(PHONE.height);
  });
});
