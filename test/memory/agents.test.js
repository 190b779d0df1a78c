// Two agents, one memory: what is shared, and what is kept to the agent that it is about.
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync } from 'node:fs';
import { basename, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { agentsOf } from '../../src/core/agent-words.ts';
import { ownerOf } from '../../src/memory/ownership.ts';
import { commandOutput, rollout } from '../support/rollout.js';
import { sandbox } from '../support/sandbox.js';
import { states, uneventful, wrongFlag } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const RULE = 'Never commit to main.';
const OTHER_RULE = 'Never edit the lock file by hand.';
const pathOf = (home, told) => join(home.root, '.codex', told.path);
const save = (home, told, format) => home.file(pathOf(home, told), told.text(format));
const toldTo = async (home, agent, cwd = '/work/shop') => (await home.api('GET /v1/context', { cwd, agent })).text;
const remembers = (rule, options) => rollout(options).says(`remember: ${rule}`).replies('Noted.');

const NO_HOST = 'fatal: unable to access: Could not resolve host: example.com';
const sandboxed = (day) =>
  rollout({ day })
    .says('Update the branch')
    .runs('git fetch', { fails: NO_HOST })
    .runs('git fetch', { sandbox_permissions: 'require_escalated', prints: 'From example.com' });

it("tells each agent the other's rules and the project's pitfalls", async () => {
  const home = world();
  save(home, remembers(OTHER_RULE));
  const { agents } = await home.learn(states(RULE), wrongFlag());
  expect(agents).toMatchObject([
    { name: 'claude', sessions: 2 },
    { name: 'codex', sessions: 1 },
  ]);
  for (const agent of ['claude', 'codex'])
    for (const text of [RULE, OTHER_RULE, 'has no `--']) expect(await toldTo(home, agent)).toContain(text);
});

it("tells Codex nothing of the here-documents that Claude Code's sandbox breaks", async () => {
  const home = world();
  const fails = "zsh:1: can't create temp file for here document: read-only file system";
  await home.learn(...[1, 2].map((day) => story({ day }).says('Go').runs('cat <<EOF\nhello\nEOF', { fails })));
  expect(await toldTo(home, 'claude')).toContain('Here-documents fail');
  expect(await toldTo(home, 'codex')).not.toContain('Here-documents fail');
});

it('offers no review in an agent that is turned off', async () => {
  const home = world();
  save(home, remembers(RULE));
  expect(agentsOf(await home.learn(states(OTHER_RULE)))).toEqual(['claude', 'codex']);
  home.configure({ agents: { codex: { enabled: false } } });
  expect(agentsOf(await home.sync())).toEqual(['claude']);
});

it('names no Claude Code to someone who has only Codex', async () => {
  const box = sandbox();
  save(box, remembers(RULE));
  box.file(join(box.root, 'blog/.git/HEAD'), 'ref: refs/heads/main\n');
  await box.cli(['add', OTHER_RULE], { cwd: join(box.root, 'blog') });
  const printed = [];
  for (const command of ['learn', 'status', 'report', 'generate']) printed.push((await box.cli([command])).stdout);
  expect(printed[0]).toContain('tell Codex these lessons');
  expect(printed.join()).not.toMatch(/claude/i);
  expect(readdirSync(join(box.home.generated, 'blog'))).toEqual(['AGENTS.md', 'knowledge.json', 'progress.md']);
});

it("keeps no secret of a rollout's messages, commands, outputs, patches or tools", async () => {
  const home = world();
  const key = (n) => `API_KEY=Hunter${n}Xy99zQ7`;
  const files = { '/work/shop/.env': { type: 'add', content: key(1) } };
  const leaky = (options) =>
    rollout(options)
      .says(`remember: sign in with ${key(2)}`)
      .says(`$deploy with ${key(3)}`)
      .runs(`${key(4)} shopctl push`, { fails: `Error: rejected ${key(5)}` })
      .runs('cat .env', { prints: key(6) })
      .uses('exec_command', { cmd: 'shopctl login' }, commandOutput(key(7), { process: 7 }))
      .uses('write_stdin', { session_id: 7, chars: 'Hunter8Xy99zQ7\n' }, commandOutput(key(9)))
      .scripts(`await tools.exec_command({ cmd: '${key(10)} make' })`, { throws: `Error: ${key(11)}` })
      .ends(`${key(12)} make all`, { prints: key(13) })
      .patches(`*** Update File: .env\n@@\n-${key(14)}\n+${key(15)}`)
      .patches('*** Update File: a.env\n@@\n-a\n+b', { fails: `apply_patch verification failed: ${key(16)}` })
      .event('patch_apply_end', { call_id: 'exec-1', success: true, changes: files })
      .uses('mcp__db__connect', { password: 'Hunter17Xy99zQ7' }, key(18))
      .uses('update_plan', { plan: [{ step: `Set ${key(19)}`, status: 'pending' }] }, 'Plan updated')
      .replies(`It works with ${key(20)}`);
  save(home, leaky({ format: 'legacy' }));
  save(home, leaky({ day: 2 }));
  expect(await home.sync()).toMatchObject({ sessions: 2, skippedLines: 0 });
  await home.api('POST /v1/generate', {});
  expect(home.filesHolding('shopctl push')).not.toEqual([]);
  expect(home.filesHolding(/hunter\d/i)).toEqual([]);
});

describe("a pitfall of one agent's sandbox", () => {
  async function learned() {
    const home = world();
    for (const day of [1, 2]) save(home, sandboxed(day));
    await home.learn(story({ day: 3 }).says('Update the branch').runs('git fetch', { prints: 'From example.com' }));
    return home;
  }

  it("is told to it alone, and stands until its own call works, whatever the other's do", async () => {
    const home = await learned();
    const start = { hook_event_name: 'SessionStart', source: 'startup', session_id: 'new', cwd: '/work/shop' };
    expect(JSON.stringify(await home.api('POST /v1/hook/codex', start))).toContain('because of the sandbox');
    expect(await toldTo(home, 'claude')).not.toContain('sandbox');
    const failure = { tool_name: 'Bash', tool_input: { command: 'git fetch' }, error: `Exit code 1\n${NO_HOST}` };
    expect(await home.hook('PostToolUseFailure', failure)).toBe('');

    save(home, rollout({ day: 4 }).says('Again').runs('git fetch', { prints: 'From example.com' }));
    await home.sync();
    expect(await toldTo(home, 'codex')).not.toContain('sandbox');
  });

  it('is in its generated file alone, and stays its own through an export', async () => {
    const home = await learned();
    const { projects } = await home.api('POST /v1/generate', {});
    const generated = (name) => readFileSync(join(projects[0].folder, name), 'utf8');
    expect(generated('AGENTS.md')).toContain('sandbox');
    expect(generated('CLAUDE.md')).not.toContain('sandbox');

    const other = world();
    await other.api('POST /v1/import', { bundle: await home.api('GET /v1/export', {}) });
    expect(await other.lessons()).toMatchObject([{ kind: 'gotcha', agent: 'codex' }]);
  });
});

it("words one quirk for each agent that met it, with that agent's tools", async () => {
  const home = world();
  const meets = (told) =>
    told
      .says('Rename it')
      .runs("sed -i 's/a/b/' notes.txt", { fails: 'sed: 1: "notes.txt": extra characters at the end of n command' });
  save(home, meets(rollout()));
  await home.learn(meets(story()));
  expect((await toldTo(home, 'claude')).match(/use the \w+ tool/g)).toEqual(['use the Edit tool']);
  expect((await toldTo(home, 'codex')).match(/use the \w+ tool/g)).toEqual(['use the apply_patch tool']);
});

it.each([
  ['Always run /simplify before a commit.', 'claude', true],
  ['Use the `/deploy` skill for releases.', 'claude', true],
  ['Use the Explore agent for searches.', 'claude', true],
  ['Have the code-reviewer subagent look first.', 'claude', true],
  ['Never use the Write tool on existing files.', 'claude', true],
  ['Always ask with AskUserQuestion.', 'claude', true],
  ['Always edit with apply_patch.', 'codex', true],
  ['Always edit with apply_patch.', 'claude', false],
  ['Always run /review before a commit.', 'claude', false],
  ['Never cache /login, and use /tmp for scratch files.', 'claude', false],
  ['Always run /usr/bin/make, or run /build.sh.', 'claude', false],
  ['Write scripts in PowerShell.', 'claude', false],
  ['Never use a subagent for small jobs.', 'claude', false],
  ['The worker agent must retry.', 'codex', false],
])('"%s", said to %s, is its own: %s', (text, agent, isOwn) => {
  expect(ownerOf(text, [{ evidence: { session: 's' } }], () => agent)).toBe(isOwn ? agent : undefined);
});

it('keeps a rule about a slash command to its agent, until it is said to the other too', async () => {
  const home = world();
  const rule = 'Always run /simplify before a commit.';
  await home.learn(states(rule));
  expect(await toldTo(home, 'claude')).toContain(rule);
  expect(await toldTo(home, 'codex')).not.toContain(rule);
  save(home, remembers(rule, { day: 2 }));
  await home.sync();
  expect(await toldTo(home, 'codex')).toContain(rule);
});

describe('instruction files', () => {
  function withFiles() {
    const home = world();
    const folder = join(home.root, 'shop');
    home.file(join(folder, 'CLAUDE.md'), `- ${RULE}\n`);
    return { home, folder };
  }

  it('count as said only for the agent that loads them', async () => {
    const { home, folder } = withFiles();
    home.file(join(folder, 'AGENTS.md'), `- ${OTHER_RULE}\n`);
    await home.learn(states(RULE, { folder }), states(OTHER_RULE, { folder }));
    const [claude, codex] = [await toldTo(home, 'claude', folder), await toldTo(home, 'codex', folder)];
    expect([claude, codex].map((text) => [RULE, OTHER_RULE].filter((rule) => text.includes(rule)))).toEqual([
      [OTHER_RULE],
      [RULE],
    ]);
  });

  it('are all audited, and an audited rule that is then said is told to the agent that lacks it', async () => {
    const { home, folder } = withFiles();
    home.file(join(home.root, '.codex/AGENTS.md'), '- Never run `git push --force`.\n');
    await home.learn(uneventful({ folder }));
    const { checked, unchecked } = await home.api('POST /v1/audit', { cwd: folder });
    expect([...checked, ...unchecked].map(({ source }) => basename(source)).sort()).toEqual(['AGENTS.md', 'CLAUDE.md']);

    home.pass({ days: 2 });
    save(home, remembers(RULE, { folder, day: Math.ceil((Date.now() - Date.UTC(2026, 2, 1, 9)) / 86_400_000) + 1 }));
    await home.sync();
    expect(await toldTo(home, 'codex', folder)).toContain(RULE);
    expect(await toldTo(home, 'claude', folder)).not.toContain(RULE);
  });
});

describe('a rollout', () => {
  const working = (options) => remembers(RULE, options).says(`remember: ${OTHER_RULE}`).runs('ls').replies('Done.');
  const COUNTS = { sessions: 1, userMessages: 2, toolCalls: 1, faults: [] };

  it.each([
    [
      'archived',
      (home, told) => {
        mkdirSync(join(home.root, '.codex/archived_sessions'));
        renameSync(pathOf(home, told), join(home.root, '.codex/archived_sessions', basename(told.path)));
      },
    ],
    ['migrated in place', (home, told) => save(home, told, 'paginated')],
  ])('that is %s counts once, and brings back nothing that was forgotten', async (_, change) => {
    const home = world();
    const told = working({ format: 'legacy' });
    save(home, told);
    expect(await home.sync()).toMatchObject(COUNTS);
    await home.api('POST /v1/forget', { lesson: (await home.lessons()).find(({ text }) => text === RULE).id });
    const { userMessages } = await home.sync();

    change(home, told);
    expect(await home.sync()).toMatchObject({ ...COUNTS, userMessages });
    expect(await home.lessons()).toMatchObject([{ text: OTHER_RULE, frequency: 1 }]);
    expect((await home.api('GET /v1/history', { q: 'commit main' })).results).toEqual([]);
  });

  it.each([
    ['the rewound turn', 0],
    ['only the record of the rewind', 6],
  ])('keeps what was rewound unsaid, and the rest said, when a migration leaves out %s', async (_, kept) => {
    const home = world();
    const told = remembers(RULE, { format: 'legacy' });
    const before = told.records.length;
    told.says('remember: Never deploy on Mars.').replies('Noted.').event('thread_rolled_back', { num_turns: 1 });
    const rewound = told.records.length - before;
    told.says(`remember: ${OTHER_RULE}`).replies('Noted.');
    const texts = async () => (await home.lessons()).map(({ text }) => text);
    save(home, told);
    await home.sync();
    expect(await texts()).toEqual([RULE, OTHER_RULE]);

    told.records.splice(before + kept, rewound - kept);
    save(home, told, 'paginated');
    expect(await home.sync()).toMatchObject({ userMessages: 2 });
    expect(await texts()).toEqual([RULE, OTHER_RULE]);
  });

  it('is found by its path, names its agent, and is resumed by it', async () => {
    const home = world();
    const told = working();
    const session = save(home, told);
    await home.sync();
    expect(JSON.stringify(await home.api('GET /v1/extraction', { session }))).toContain(RULE);
    expect(await home.api('GET /v1/sessions/:id', { id: told.id })).toMatchObject({ agent: 'codex' });
    const [{ id, agent }] = (await home.api('GET /v1/history', { q: 'commit' })).results;
    expect(agent).toBe('codex');
    expect((await home.api('GET /v1/history/:id', { id })).resume).toBe(`cd '/work/shop' && codex resume '${told.id}'`);
    const { projects } = await home.api('POST /v1/generate', {});
    expect(existsSync(join(projects[0].folder, 'CLAUDE.md'))).toBe(false);
  });

  it.each([
    ['its project is excluded', { exclude: ['shop'] }],
    ['Codex is off', { agents: { codex: { enabled: false } } }],
  ])('is not stored when %s', async (_, settings) => {
    const home = world({ settings });
    save(home, working());
    expect(await home.sync()).toMatchObject({ sessions: 0 });
    expect(await home.lessons()).toEqual([]);
  });
});

it('names an agent on the command line only once there are two', async () => {
  const box = sandbox();
  const printed = async (...args) => (await box.cli(args)).stdout;
  save(box, remembers(RULE));
  const alone = await printed('learn');
  expect(alone).toContain('tell Codex these lessons');
  expect(alone).not.toMatch(/claude/i);
  expect(await printed('report', '--list')).not.toContain('Codex');

  box.write(states(OTHER_RULE));
  expect(await printed('learn')).toContain('2 sessions (1 with Claude Code, 1 with Codex)');
  expect(await printed('report', '--list')).toMatch(/^(?=[^]*Codex)(?=[^]*Claude Code)/);
  expect(await printed('query', '--all', 'commit')).toContain('Codex');
});
