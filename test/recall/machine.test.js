import { expect, it } from 'vitest';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const FOLDERS = { windows: 'D:\\shop', macos: '/Users/ada/shop', linux: '/home/ada/shop', unknown: '/work/shop' };

it.each([
  ['windows', ['windows']],
  ['macos', ['macos', 'unknown']],
  ['linux', ['linux', 'unknown']],
  ['unknown', ['macos', 'linux', 'unknown']],
])('tells a fact about a machine of the system %s only where it may hold: %j', async (system, told) => {
  const { learn, hook } = world();
  await learn(
    story({ folder: FOLDERS[system] })
      .runs('gh pr diff --stat', { fails: 'unknown flag: --stat' })
      .runs('gh pr diff --name-only'),
  );
  for (const [other, cwd] of Object.entries(FOLDERS)) {
    const briefing = await hook('SessionStart', { session_id: other, cwd });
    expect(briefing.includes('`--stat`'), other).toBe(told.includes(other));
  }
});
