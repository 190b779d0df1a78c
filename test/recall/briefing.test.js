import { describe, expect, it } from 'vitest';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const cwd = '/work/shop';
const sessions = (messages) =>
  messages.map((message, day) =>
    story({ day: day + 1 })
      .says(message)
      .replies('Done.'),
  );
const rulesIn = (text) => [...text.matchAll(/^- (.*?)\.? \[#\d+\]$/gm)].map(([, rule]) => rule);

async function after(...messages) {
  const home = world();
  await home.learn(...sessions(messages));
  return home;
}

describe('wordings of one rule', () => {
  it.each([
    [['Never use npm', 'Always install packages with pnpm', 'Use pnpm, not npm'], 2],
    [['Always use pnpm', 'From now on use pnpm for dependencies', 'Always install packages with pnpm'], 0],
    [['Never push to main', "Don't ever push directly to the main branch", 'Never force push to master'], 0],
    [
      [
        'Never commit without running the tests',
        'Always run the tests and the linter before committing',
        'Always test before you commit',
      ],
      1,
    ],
    [
      ['Never add emojis to commit messages', 'Never use emojis in commits', 'Never put an emoji in a commit message'],
      0,
    ],
  ])('are one line, at the start and at a prompt: %j', async (messages, fullest) => {
    const { api } = await after(...messages);
    const { text, leftOut } = await api('GET /v1/context', { cwd, prompt: messages.join(' ') });
    expect(rulesIn(text)).toEqual([messages[fullest]]);
    expect(leftOut).toEqual([]);
  });

  it.each([
    ['Always run the tests', 'Always write tests'],
    ['Never use mocks', 'Never delete mocks'],
    ['Never push to main', 'Never commit to main'],
    ['Always use pnpm', 'Always publish releases with pnpm'],
    ['Never use tabs in YAML files', 'Never use tabs in Go files'],
    ['Never push without asking', 'Never commit without asking'],
  ])('are not "%s" and "%s"', async (...messages) => {
    const { hook } = await after(...messages);
    expect(rulesIn(await hook('SessionStart', { source: 'startup' }))).toEqual(messages);
  });
});

it.each(['We switched from yarn to bun', 'From now on never use yarn in this repo, use bun instead'])(
  '"%s" ends the rule for yarn, and its guard',
  async (reversal) => {
    const home = await after('always install packages with yarn');
    const [{ id }] = await home.lessons();
    await home.api('PATCH /v1/guards/:id', { id, mode: 'deny', check: 'run: bun|npm install' });
    const call = {
      hook_event_name: 'PreToolUse',
      session_id: 'live',
      cwd,
      tool_name: 'Bash',
      tool_input: { command: 'bun install' },
    };
    expect(await home.api('POST /v1/hook', call)).toMatchObject({ hookSpecificOutput: { permissionDecision: 'deny' } });

    await home.learn(story({ day: 2 }).says(reversal));
    expect(await home.lesson(id)).toMatchObject({ status: 'superseded' });
    expect(await home.api('POST /v1/hook', call)).toEqual({});
    expect(rulesIn(await home.hook('SessionStart', { source: 'startup' }))).toEqual([reversal]);
  },
);

it('offers the likeliest candidate first, and tells none', async () => {
  const [possible, likely] = ['I prefer early returns', 'Never cache whole volumes.'];
  const { api, hook } = await after(`Rework the reader. ${likely}`, possible);
  expect((await api('GET /v1/review', {})).items.map(({ lesson }) => lesson.text)).toEqual([likely, possible]);
  expect(rulesIn(await hook('SessionStart', { source: 'startup' }))).toEqual([]);
});

it('ends a candidate that was kept, when it is reversed', async () => {
  const home = await after("don't use mocks");
  const [{ id }] = await home.lessons();
  await home.api('PATCH /v1/lessons/:id', { id, status: 'active' });
  await home.learn(story({ day: 9000 }).says('Always use mocks'));
  expect(await home.lesson(id)).toMatchObject({ status: 'superseded' });
});

it('says which rules did not fit, until there is room for them', async () => {
  const { api } = world({ settings: { briefingTokens: 100 } });
  const add = (at) => api('POST /v1/lessons', { text: `Keep module${at} free of every kind of network access` });
  for (let at = 0; at < 20; at += 1) await add(at);
  const { lessons, leftOut } = await api('GET /v1/context', {});
  expect(lessons.length).toBeGreaterThan(0);
  expect(new Set([...lessons, ...leftOut.map(({ id }) => id)]).size).toBe(20);
  expect(lessons.length + leftOut.length).toBe(20);
  expect((await api('GET /v1/review', {})).leftOut).toEqual(leftOut);

  const { id } = leftOut.at(-1);
  await api('PATCH /v1/lessons/:id', { id, pinned: true });
  expect((await api('GET /v1/review', {})).leftOut.map((rule) => rule.id)).not.toContain(id);
});
