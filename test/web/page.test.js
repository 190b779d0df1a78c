import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { CHROMIUM } from '../support/browser.js';
import { skipping } from '../support/needs.js';
import { browsing, VIEWS } from '../support/page.js';
import { eventually, sandbox } from '../support/sandbox.js';
import { story } from '../support/transcript.js';

const MARKUP = '<img src=x onerror="document.title=1"><b id=bold>bold</b> `</code><script>alert(1)</script>`';

const stumble = (day) =>
  story({ day })
    .says('Review the pull request')
    .runs('gh pr diff 1 --stat', { fails: 'unknown flag: --stat' })
    .runs('gh pr diff 1 --name-only');

const history = () => [
  story({ day: 1 })
    .says('Set the shop up')
    .runs('npm install')
    .says('From now on, always use pnpm, not npm.')
    .runs('pnpm install'),
  stumble(2),
  stumble(10),
];

describe.skipIf(skipping(!CHROMIUM && 'there is no chromium on PATH'))('the page, in Chromium', () => {
  const { newPage, open, signedIn } = browsing(history);

  it('signs in with a link that works once, and stays signed in without a cookie', async () => {
    const { page, link, sees, address } = await signedIn();
    await sees('3 sessions in 1 project');
    expect(page.url()).not.toContain('code');
    expect(await page.context().cookies()).toEqual([]);
    expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain(address.token);
    await page.reload();
    await sees('3 sessions in 1 project');

    const second = await open(link);
    await sees('This link has been used', second);
    expect(await second.content()).not.toContain('pnpm');
  });

  it('follows the private file that `ui` hands to the browser', async () => {
    const box = sandbox();
    await box.serve();
    for (const name of ['xdg-open', 'open']) symlinkSync('/usr/bin/true', join(box.root, name));
    await box.cli(['ui'], { env: { DISPLAY: ':9', PATH: box.root } });
    const page = await newPage();
    onTestFinished(() => page.close());
    await page.goto(pathToFileURL(join(box.home.folder, 'ui.html')).href, { waitUntil: 'commit' });
    await expect(page.getByRole('heading', { level: 1 }).textContent()).resolves.toBe('Overview');
  });

  it('searches, edits, pins and undoes by keyboard alone', async () => {
    const { page, press, sees, rowsAre, lesson } = await signedIn();
    await press('2');
    await page.getByRole('heading', { name: 'Lessons' }).waitFor();
    await press('/');
    await page.locator('input:focus').waitFor();
    await rowsAre('--stat', 'pnpm');
    await page.keyboard.type('pnp');
    await press('Enter');
    await rowsAre('pnpm');
    await press('j');
    await sees('From now on, always use pnpm', page.getByRole('region', { name: 'Evidence' }));

    await press('e');
    await page.locator('textarea:focus').fill('x'.repeat(301));
    await press('Enter');
    await sees('at most 300 characters', page.getByRole('dialog'));
    await page.locator('textarea:focus').fill('Use pnpm for every script');
    await press('Enter');
    await sees('You reworded it', page.getByRole('region', { name: 'History' }));
    await page.getByRole('dialog').waitFor({ state: 'detached' });

    await press('p');
    await sees('is pinned');
    expect(await lesson('pnpm')).toMatchObject({ text: 'Use pnpm for every script', pinned: true });
    await press('u');
    await sees('Undone');
    expect(await lesson('pnpm')).toMatchObject({ text: 'Use pnpm for every script', pinned: false });
  });

  it('filters, and forgets only after asking', async () => {
    const { page, visit, press, click, rowsAre, lesson, sees } = await signedIn();
    await visit('Lessons');
    await page.getByLabel('Kind').selectOption('gotcha');
    await rowsAre('--stat');
    await page.locator('.row').click();
    await click('Forget…');
    await sees('Lessons that are erased');
    await press('Enter');
    await page.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await lesson('--stat')).toBeDefined();

    await click('Forget…');
    await click('Forget for good');
    await sees('No lesson matches');
    expect(await lesson('--stat')).toBeUndefined();
  });

  it('lists all that goes with a session, and lists it again if that has changed', async () => {
    const stories = history();
    const { page, api, box, visit, click, sees, lesson } = await signedIn(stories);
    await api('PATCH /v1/guards/:id', { id: (await lesson('pnpm')).id, mode: 'deny' });
    await visit('Sessions');
    await page.locator('.row', { hasText: 'Set the shop up' }).click();
    await click('Forget…');
    const dialog = page.getByRole('dialog');
    const erased = dialog.getByRole('region', { name: 'Lessons that are erased' });
    await sees(/The guard of #\d+ ends.*pnpm/, dialog);
    await sees('Set the shop up', dialog.getByRole('region', { name: 'Sessions that are erased' }));
    expect(await erased.getByRole('listitem').allTextContents()).toEqual([expect.stringContaining('pnpm')]);

    box.write(stories[0].says(`remember: ${MARKUP}`));
    await click('Forget for good');
    await sees('Nothing was erased', dialog);
    await sees('<b id=bold>', erased);
    expect(await lesson('pnpm')).toBeDefined();

    await click('Forget for good');
    await sees('Forgot this session');
    expect(await lesson('pnpm')).toBeUndefined();
  });

  it('reviews with keys, and goes back to an answer that is undone', async () => {
    const { page, api, visit, press, sees, lesson } = await signedIn();
    const lessons = [{ text: 'Invoices live in the billing schema' }, { text: 'Staging resets on Mondays' }];
    await api('POST /v1/import', { bundle: { format: 'saidonce-lessons', version: 1, global: lessons } });
    const [first, second] = (await api('GET /v1/review', {})).items.map((item) => item.lesson.text);
    const question = page.getByRole('region', { name: 'Question' });
    await visit('Review');
    await sees(first, question);

    await press('n');
    await sees(second, question);
    expect((await lesson(first)).status).toBe('rejected');
    await press('u');
    await sees(first, question);
    await press('y');
    await sees(second, question);
    await press('n');
    await sees('Nothing to review');
    expect([(await lesson(first)).status, (await lesson(second)).status]).toEqual(['active', 'rejected']);
  });

  it('narrows the overview to the project that is picked', async () => {
    const { page, sees } = await signedIn([...history(), story({ folder: '/work/blog' }).says('Hello').replies('Hi.')]);
    await sees('4 sessions in 2 projects');
    await page.getByRole('combobox', { name: 'Project' }).selectOption('shop');
    await sees('in 3 sessions');
    expect(await page.locator('main').textContent()).not.toContain('4 sessions');
  });

  it('takes y as yes when asked whether a rule holds everywhere', async () => {
    const { api, visit, press, sees } = await signedIn([]);
    for (const project of ['/work/shop', '/work/blog'])
      await api('POST /v1/lessons', { text: 'Never amend commits', project });
    await visit('Review');
    await sees('Does it hold everywhere?');
    await press('y');
    await sees('Nothing to review');
    expect((await api('GET /v1/lessons', {})).lessons).toMatchObject([{ scope: 'global' }]);
  });

  it("follows the system's theme until one is chosen", async () => {
    const { page, sees } = await signedIn([]);
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    const light = await background();
    await page.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).not.toBe(light);
    await page.getByLabel('Theme').selectOption('light');
    await eventually(async () => expect(await background()).toBe(light));
    await page.reload();
    await sees('No sessions yet');
    expect(await background()).toBe(light);
  });

  it('enforces a rule after showing its backtest, and the hook then denies', async () => {
    const { page, api, visit, press, click, sees } = await signedIn();
    const decision = async (command) => {
      const call = { hook_event_name: 'PreToolUse', session_id: 'live', cwd: '/work/shop', tool_name: 'Bash' };
      return (await api('POST /v1/hook', { ...call, tool_input: { command } })).hookSpecificOutput?.permissionDecision;
    };
    await visit('Guards');
    await press('j');
    await page.getByRole('button', { name: 'Deny' }).click();
    await sees('It would have stopped 1 call', page.getByRole('dialog'));
    await sees('npm install', page.getByRole('dialog'));
    expect(await decision('npm i')).toBeUndefined();
    await click('Enforce');
    await page.getByRole('button', { name: 'Deny', pressed: true }).waitFor();
    expect(await decision('npm i')).toBe('deny');

    await click('Correct the check');
    await page.getByRole('textbox').fill('run: gh pr diff');
    await click('Try it on the history');
    await sees('It would have stopped 4 calls', page.getByRole('dialog'));
    await click('Save');
    await sees('written by you');
    expect(await decision('gh pr diff 2')).toBe('deny');
  });

  it('shows what a live session teaches, says when the daemon is gone, and signs out when it is back', async () => {
    const { page, box, visit, rowsAre, sees, stop, address } = await signedIn();
    await visit('Lessons');
    await rowsAre('--stat', 'pnpm');
    box.writeLive(story({ day: 11 }).says('From now on, never edit the migrations.').replies('Understood.'));
    await rowsAre('--stat', 'migrations', 'pnpm');

    await stop();
    await sees('The daemon does not answer');
    await rowsAre('--stat', 'migrations', 'pnpm');
    box.env.SAIDONCE_PORT = String(address.port);
    await box.serve();
    await sees('Sign in from your terminal');
    await page.goto((await box.cli(['ui', '--print'])).stdout.trim());
    await sees('4 sessions in 1 project');
  });

  it('shows markup in lessons, sessions and project names as text', async () => {
    const folder = '/work/<b id=bold>shop';
    const { page, api, visit, press, sees } = await signedIn([
      story({ folder }).says(MARKUP).runs('ls').replies('Done.'),
    ]);
    await api('POST /v1/lessons', { text: MARKUP, project: folder });
    for (const view of ['Lessons', 'Sessions', 'Overview']) {
      await visit(view);
      await sees('<img src=x onerror="document.title=1"><b id=bold>bold</b>');
      await press('j');
      await sees('</code><script>alert(1)</script>', page.locator(view === 'Overview' ? 'main' : '.detail'));
      expect(await page.locator('main img, #bold, body script').count()).toBe(0);
    }
    const policy = (await fetch(page.url())).headers.get('content-security-policy');
    expect(policy).toMatch(/^default-src 'none'.*require-trusted-types-for 'script'$/);
    expect(policy).not.toContain('unsafe');
  });

  it.each([
    ['with no history', () => [], 1],
    ['with a history', history, 0],
  ])('shows every view in a narrow window, %s', async (_, stories, emptyNotes) => {
    const { page, visit } = await signedIn(stories());
    await page.setViewportSize({ width: 360, height: 700 });
    for (const view of VIEWS) {
      await visit(view);
      expect(await page.getByRole('alert').count(), view).toBe(0);
      expect(await page.locator('.empty').count(), view).toBe(view === 'Review' ? 1 : emptyNotes);
      expect(await page.evaluate(() => document.documentElement.scrollWidth), view).toBeLessThanOrEqual(360);
    }
  });
});
