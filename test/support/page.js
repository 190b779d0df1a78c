// The page in a real browser, signed in to a daemon of its own.
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';
import { launchBrowser } from './browser.js';
import { eventually, sandbox } from './sandbox.js';

export const VIEWS = ['Overview', 'Lessons', 'Review', 'Guards', 'Sessions', 'Insights'];

/** Call it in a `describe`, whose tests then share one Chromium. `history` gives the stories of a test that brings none. */
export function browsing(history) {
  let browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  /** A browser of its own. The test fails if the page throws, breaks its policy or asks anyone but the daemon. */
  async function open(link, options) {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 }, ...options });
    const faults = [];
    page.on('pageerror', (error) => faults.push(error.message));
    page.on('console', (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on(
      'request',
      (request) => new URL(request.url()).origin !== new URL(link).origin && faults.push(request.url()),
    );
    onTestFinished(async () => {
      await page.close();
      expect(faults).toEqual([]);
    });
    await page.goto(link);
    return page;
  }

  async function signedIn(stories = history(), options = {}) {
    const box = sandbox();
    box.write(...stories);
    const daemon = await box.serve();
    await daemon.api('POST /v1/sync', {});
    const link = (await box.cli(['ui', '--print'])).stdout.trim();
    const page = await open(link, options);
    await page.getByRole('heading', { name: 'Overview' }).waitFor();
    return {
      ...daemon,
      box,
      link,
      page,
      press: (key) => page.keyboard.press(key),
      sees: (text, within = page) => within.getByText(text).first().waitFor(),
      click: (name) => page.getByRole('button', { name, exact: true }).click(),
      rowsAre: (...texts) =>
        eventually(async () =>
          expect(await page.locator('.row-text').allTextContents()).toEqual(
            texts.map((text) => expect.stringContaining(text)),
          ),
        ),
      lesson: async (text) =>
        (await daemon.api('GET /v1/lessons', { status: 'all' })).lessons.find((each) => each.text.includes(text)),
      visit: async (view) => {
        await page.keyboard.press(String(VIEWS.indexOf(view) + 1));
        await page.getByRole('heading', { name: view, level: 1 }).waitFor();
        await page.locator('.loading').first().waitFor({ state: 'detached' });
      },
    };
  }

  return { newPage: () => browser.newPage(), open, signedIn };
}
