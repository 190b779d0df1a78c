// What the daemon leaves on the disk, outside its home and in it.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { createLog } from '../../src/home/log.ts';
import { checkedChanges, treeOf, wrongPaths } from '../files/shop.js';
import { machine } from '../setup/machine.js';
import { gitIn, repositoryIn } from '../support/git.js';
import { sandbox } from '../support/sandbox.js';
import { states } from '../support/stories.js';

it('leaves a repository, its .git included, byte for byte as it was from install to uninstall', async () => {
  const box = machine();
  const cwd = repositoryIn(box, 'shop');
  for (const name of ['CLAUDE.md', 'lint.config.yaml', 'web/app.js']) box.file(join(cwd, name), '- Never amend\n');
  gitIn(box, cwd, 'add', '.');
  const subfolder = join(cwd, 'web');
  box.write(...checkedChanges(cwd, 5), ...wrongPaths(cwd, 2, 6), states('Never push to main.', { folder: subfolder }));
  const before = treeOf(cwd);
  const run = (...args) => box.succeeds(args, { cwd });

  await run('install');
  for (const command of ['learn', 'audit']) await run(command);
  expect((await box.hook('SessionStart', { cwd: subfolder })).stdout).toContain('Never push to main.');
  const call = { cwd, prompt: 'Commit it', tool_name: 'Bash', tool_input: { command: 'git commit --amend' } };
  for (const event of ['UserPromptSubmit', 'PreToolUse', 'PostToolUse', 'Stop', 'SessionEnd'])
    await box.hook(event, call);
  for (const command of ['consolidate', 'generate', 'export']) await run(command);
  expect(existsSync(join(box.home.generated, 'shop/CLAUDE.md'))).toBe(true);
  await run('uninstall');

  expect(treeOf(cwd)).toEqual(before);
});

it('begins a new log past 5 MB, and keeps only the one before', () => {
  const box = sandbox();
  const log = createLog(box.home.log);
  for (const filler of ['a', 'b']) {
    box.file(box.home.log, filler.repeat(5 * 2 ** 20));
    log('The last line of the old');
    log('The first line of the new');
  }
  expect(readFileSync(box.home.log, 'utf8')).toMatch(/^\S+ The first line of the new\n$/);
  expect(statSync(box.home.log).mode & 0o777).toBe(0o600);
  expect([box.filesHolding('aaaa'), box.filesHolding('bbbb')]).toEqual([[], ['daemon.log.1']]);
});
