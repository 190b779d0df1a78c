import { describe, expect, it } from 'vitest';
import { CHROMIUM } from '../support/browser.js';
import { skipping } from '../support/needs.js';
import { browsing } from '../support/page.js';
import { eventually } from '../support/sandbox.js';
import { story } from '../support/transcript.js';

const history = () => [
  story().says('Set the shop up').runs('npm install').says('From now on, always use pnpm, not npm.').runs('pnpm i'),
];

describe.skipIf(skipping(!CHROMIUM && 'there is no chromium on PATH'))('deciding on the page', () => {
  const { signedIn } = browsing(history);

  it('takes a double click for one answer, and keeps the place in the review through Back', async () => {
    const { page, api, visit, click, sees, lesson } = await signedIn();
    const global = ['Invoices live in billing', 'Staging resets on Mondays', 'Prices include tax'].map((text) => ({
      text,
    }));
    await api('POST /v1/import', { bundle: { format: 'saidonce-lessons', version: 1, global } });
    const [first, second, third] = (await api('GET /v1/review', {})).items.map((item) => item.lesson.text);
    const question = page.getByRole('region', { name: 'Question' });
    await visit('Review');
    await click('Drop it');
    // The daemon is quick enough to put the next question under the second half of a double click.
    await sees(second, question);
    await page.mouse.down({ clickCount: 2 });
    await page.mouse.up({ clickCount: 2 });

    await click('Skip');
    await sees(third, question);
    await question.getByRole('link').first().click();
    await page.getByRole('region', { name: 'History' }).waitFor();
    await page.goBack();
    await sees(third, question);
    await sees('2 of 2', question);
    expect([(await lesson(first)).status, (await lesson(second)).status]).toEqual(['rejected', 'candidate']);
  });

  it('undoes only what it offers to, and says what adding a rule came to', async () => {
    const { page, api, visit, press, click, sees, lesson, rowsAre } = await signedIn();
    const toast = page.getByRole('status');
    const undoLatest = page.getByRole('button', { name: 'Undo the latest change' });
    async function add(text) {
      await click('Add a rule');
      await page.getByRole('textbox').fill(text);
      await click('Add');
      await page.getByRole('dialog').waitFor({ state: 'detached' });
    }
    await visit('Lessons');
    const offer = page.waitForResponse(/\/undo$/);
    await add('Always use tabs');
    await sees('Added #', toast);
    await (await offer).finished();
    await sees('Learned', page.getByRole('region', { name: 'History' }));
    expect(await undoLatest.count()).toBe(0);

    const { id } = await lesson('tabs');
    await click('Pin');
    await undoLatest.waitFor();
    await api('PATCH /v1/lessons/:id', { id, text: 'Always indent with tabs' });
    await press('u');
    await sees('Undone', toast);
    expect(await lesson('tabs')).toMatchObject({ text: 'Always indent with tabs', pinned: false });

    await add('Always use tabs');
    await sees(`Nothing was added: that is already known as #${id}, which reads “Always indent with tabs”`, toast);
    await add('Never indent with tabs');
    await sees(`It supersedes #${id}`, toast);

    await page.goto(page.url().replace(/#.*/, `#/lessons/${id}`));
    await sees('Superseded by');
    await undoLatest.click();
    await sees('It is now active', toast);
    await rowsAre('Always indent with tabs', 'pnpm');
  });

  it('follows blocks and new calls on an open guard, and explains and undoes its check', async () => {
    const { page, api, box, visit, press, click, sees, lesson } = await signedIn();
    const { id } = await lesson('pnpm');
    await api('PATCH /v1/guards/:id', { id, mode: 'deny' });
    await visit('Guards');
    await press('j');
    await sees('It would have stopped 1 call');
    box.write(story({ day: 2 }).says('Add a package').runs('npm install left-pad'));
    await api('POST /v1/sync', {});
    await sees('It would have stopped 2 calls');
    const call = { hook_event_name: 'PreToolUse', session_id: 'live', cwd: '/work/shop', tool_name: 'Bash' };
    await api('POST /v1/hook', { ...call, tool_input: { command: 'npm i' } });
    await page.getByRole('row', { name: 'Blocked 0 1' }).waitFor();

    await click('Correct the check');
    await page.getByRole('textbox').fill('run:');
    await click('Try it on the history');
    await sees('That is not a check. run needs a value after its colon', page.getByRole('dialog'));
    await page.getByRole('textbox').fill('none');
    await click('Save');
    await sees('This rule has no check');
    await click('Undo');
    await page.getByRole('button', { name: 'Deny', pressed: true }).waitFor();
  });

  it('shows all that an audit found, and then counts active lessons as `status` does', async () => {
    const { page, api, box, visit, click, sees } = await signedIn();
    const rules = ['Always use tabs.', 'Never use tabs.', 'Always use pnpm, not npm.', 'Keep functions short.'];
    box.file(`${box.root}/.claude/CLAUDE.md`, rules.map((rule) => `- ${rule}\n`).join(''));
    await visit('Guards');
    await click('Audit instruction files');
    await sees('Never use tabs', page.getByRole('region', { name: 'Contradictions' }));
    await sees('pnpm', page.getByRole('region', { name: 'Duplicates' }));
    await page.getByRole('region', { name: 'Unchecked rules' }).getByText('Keep functions short').click();
    await page.getByRole('button', { name: 'Write a check' }).waitFor();

    await visit('Overview');
    const { active } = (await api('GET /v1/status', {})).lessons;
    expect(active).toBeGreaterThan(1);
    const shown = page.getByRole('link', { name: 'Active lessons' }).locator('strong');
    await eventually(async () => expect(await shown.textContent()).toBe(String(active)));
  });
});
