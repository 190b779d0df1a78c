// A session that the person moves to another folder with `/cd`. The client moves its transcript along.
import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { states, uneventful, wrongFlag } from '../support/stories.js';
import { world } from '../support/world.js';

const [BEFORE, AFTER, BACK] = ['Use pnpm, not npm.', 'Never run `git reset --hard`.', 'Always write tests first.'];
const moved = () => states(BEFORE, { id: 'live' }).relocates('/work/blog').says(AFTER).replies('Understood.');
const placed = async (home) => Object.fromEntries((await home.lessons()).map(({ text, project }) => [text, project]));

async function decides(home, command, payload) {
  const call = { hook_event_name: 'PreToolUse', session_id: 'live', tool_name: 'Bash', tool_input: { command } };
  return (await home.api('POST /v1/hook', { ...call, ...payload })).hookSpecificOutput?.permissionDecision;
}

it('teaches each project what was said in it, read whole or as it happened', async () => {
  const [whole, live] = [world(), world()];
  const session = states(BEFORE);
  for (const [folder, rule] of [
    ['/work/blog', AFTER],
    ['/work/shop', BACK],
  ]) {
    await live.learn(session);
    rmSync(live.pathOf(session));
    session.relocates(folder).says(rule).relocates(folder).replies('Understood.');
  }
  for (const home of [whole, live]) {
    expect(await home.learn(session)).toMatchObject({ sessions: 1, userMessages: 3 });
    expect(await placed(home)).toEqual({ [BEFORE]: 'shop', [AFTER]: 'blog', [BACK]: 'shop' });
  }
});

it('gives a subagent to the project in which it began', async () => {
  const home = world();
  const session = moved();
  const subagent = wrongFlag({ id: 'live', folder: '/work/blog', day: 2 });
  home.file(home.pathOf(session).replace('.jsonl', '/subagents/agent-a.jsonl'), subagent.text());
  await home.sync();
  await home.learn(session);
  expect(await home.lessons({ kind: 'gotcha' })).toMatchObject([{ project: 'blog' }]);
});

it("is held to the new project's guards, before the move has been read and after a restart", async () => {
  const home = world();
  await home.learn(states(BEFORE, { id: 'live' }), states(AFTER, { folder: '/work/blog' }));
  for (const { id } of await home.lessons()) await home.api('PATCH /v1/guards/:id', { id, mode: 'ask' });
  const decisions = async (payload) => [
    await decides(home, 'npm i', payload),
    await decides(home, 'git reset --hard', payload),
  ];
  const at = (folder) => ({ cwd: folder, transcript_path: home.pathOf({ id: 'live', folder }) });

  expect(await decisions(at('/work/shop'))).toEqual(['ask', undefined]);
  expect(await decisions(at('/work/blog'))).toEqual([undefined, 'ask']);
  await home.learn(uneventful({ id: 'live' }).relocates('/work/blog'));
  await home.restart();
  expect(await home.hook('SessionStart', { cwd: '/work/shop', source: 'compact' })).toContain('git reset');
  expect(await decisions(at('/work/blog'))).toEqual([undefined, 'ask']);
});

it.each([
  ['blog', AFTER, { [BEFORE]: 'shop' }],
  ['shop', BEFORE, { [AFTER]: 'blog' }],
])('stores nothing of its stay in %s while that is excluded', async (excluded, secret, lessons) => {
  const home = world({ settings: { exclude: [excluded] } });
  await home.api('POST /v1/lessons', { text: 'Write short commit subjects', scope: 'global' });
  await home.learn(moved());
  await home.api('POST /v1/refold', {});
  expect(home.filesHolding(secret)).toEqual([]);
  expect(await placed(home)).toMatchObject(lessons);
  expect((await home.hook('SessionStart', { source: 'compact' })) === '').toBe(excluded === 'blog');

  home.configure({});
  await home.sync();
  expect(await placed(home)).toMatchObject({ [BEFORE]: 'shop', [AFTER]: 'blog' });
});

it('is put right where an earlier release took it for one stay', async () => {
  const home = world();
  await home.learn(moved());
  await home.restart(() =>
    home.sql(`
      UPDATE events SET file = (SELECT id FROM files WHERE session = 'live');
      DELETE FROM files WHERE session != 'live';
      UPDATE files SET checkpoint = json_set(checkpoint, '$.edition', 0);
      DELETE FROM meta WHERE name = 'premises'`),
  );
  await home.sync();
  expect(await placed(home)).toEqual({ [BEFORE]: 'shop', [AFTER]: 'blog' });
});
