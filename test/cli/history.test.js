import { describe, expect, it } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { states } from '../support/stories.js';
import { story } from '../support/transcript.js';

async function knowing(stories, env) {
  const box = sandbox({ env });
  box.write(...stories);
  const learned = (await box.cli(['learn'])).stdout;
  return { learned, printed: async (...args) => (await box.cli(args)).stdout };
}

describe('the history in a terminal', () => {
  it("has one day for a session in every command: the reader's", async () => {
    // At 09:00 UTC on 2 March it is still 1 March in Hawaii.
    const told = states('From now on, always use pnpm, not npm.', { day: 2 });
    const { learned, printed } = await knowing([told], { TZ: 'Pacific/Honolulu' });
    const { results, passages } = JSON.parse(await printed('query', '--all', '--json', 'pnpm'));
    const filtered = await printed('query', '--all', '--since', '2026-03-01', '--until', '2026-03-01', 'pnpm');
    expect(filtered).toContain('2026-03-01 23:00');
    for (const text of [
      learned,
      filtered,
      await printed('query', '--all', 'pnpm'),
      await printed('show', String(results[0].id)),
      await printed('show', passages[0].id),
      await printed('report', told.id),
    ])
      expect(new Set(text.match(/2026-03-\d\d/g))).toEqual(new Set(['2026-03-01']));
    expect(await printed('query', '--all', '--until', '9999-12-31', 'pnpm')).toContain('«pnpm»');
  });

  it('says what is kept when that may be why no passage matches', async () => {
    const { printed } = await knowing([story().says('Feed the quokka')]);
    expect(await printed('query', '--all', 'wombat')).not.toContain('kept');
    await printed('config', 'historyDays', '0');
    expect(await printed('query', '--all', 'quokka')).toContain('No passages are kept. `saidonce config historyDays');
    await printed('config', 'historyDays', '7');
    expect(await printed('query', '--all', 'wombat')).toContain('Only the passages of the last 7 days are kept.');
  });

  it("keeps a folder's line break out of headings and the resume command", async () => {
    const told = story({ folder: '/work/shop\nfloor' }).says('Feed the quokka');
    const { printed } = await knowing([told]);
    const lines = (await printed('show', `${told.id}:1`)).trim().split('\n');
    expect(lines[0]).toBe(`Session ${told.id} · shop floor`);
    expect(lines.at(-1)).toBe(`Resume it: claude --resume '${told.id}'`);
    expect(await printed('query', '--all', 'quokka')).toContain('you said · shop floor · ');
  });

  it("points to `report` when `show` is given a session's id", async () => {
    expect((await sandbox().cli(['show', '3f2a9c1e'])).stderr).toContain('`saidonce report 3f2a9c1e` shows a session');
  });
});
