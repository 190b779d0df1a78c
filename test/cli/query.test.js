import { expect, it } from 'vitest';
import { sandbox } from '../support/sandbox.js';
import { story } from '../support/transcript.js';

it('says what is kept, gives lessons and then passages, and opens one', async () => {
  const box = sandbox();
  const told = story().says('From now on, always use pnpm, not npm.').replies('The pnpm store is shared.');
  box.write(told);
  const run = async (...args) => (await box.cli(args)).stdout;
  expect(await run('learn')).toMatch(/kept for good.*historyDays/);

  const found = await run('query', 'is', 'the', 'pnpm', 'store', 'shared?');
  expect(found).toMatch(
    /^Lessons\n.*#1.*Passages\n.*the agent said · shop · 2026-03-01.*The «pnpm» «store» is «shared»/s,
  );
  expect(await run('query', '--speaker', 'user', 'pnpm')).toMatch(/^Passages\n.*you said.*\n.*\n\n/);
  const opened = await run('show', /saidonce show (\S+)`/.exec(found)[1]);
  expect(opened).toMatch(/always use pnpm.*│ The pnpm store is shared\..*claude --resume/s);

  await run('config', 'historyDays', '0');
  expect(await run('learn')).not.toContain('historyDays');
  expect(JSON.parse(await run('query', '--json', 'store')).passages).toEqual([]);
  expect((await box.cli(['config', 'historyDays', 'soon'])).stderr).toContain('a number of days');
});
