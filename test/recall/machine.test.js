import { expect, it } from 'vitest';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

it("tells a fact about a shell only on that shell's system, and a fact about a tool everywhere", async () => {
  const { learn, hook } = world();
  await learn(
    story({ folder: 'D:\\shop' }).runs('tree src', { fails: 'bash: tree: command not found', exitCode: 127 }),
    story({ day: 2 }).runs('ls *.lock', { fails: '(eval):1: no matches found: *.lock' }),
    story({ day: 3 }).runs('gh pr diff --stat', { fails: 'unknown flag: --stat' }).runs('gh pr diff --name-only'),
  );
  const onWindows = await hook('SessionStart', { session_id: 'windows', cwd: 'D:\\shop' });
  const elsewhere = await hook('SessionStart', { session_id: 'mac' });

  expect(onWindows).toContain('Git Bash');
  expect(onWindows).not.toContain('zsh');
  expect(elsewhere).toContain('zsh');
  expect(elsewhere).not.toContain('Git Bash');
  for (const briefing of [onWindows, elsewhere]) expect(briefing).toContain('has no `--');
});
