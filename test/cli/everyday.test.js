// The built commands, run as a person or a script would.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { CATALOGUE } from '../../src/cli/catalogue.ts';
import { repositoryIn } from '../support/git.js';
import { BIN, sandbox } from '../support/sandbox.js';
import { states, wrongFlag } from '../support/stories.js';
import { story } from '../support/transcript.js';

const RULE = 'Never commit to main.';
const jsonOf = async (box, args, options) => JSON.parse((await box.cli([...args, '--json'], options)).stdout);

describe('learn', () => {
  it('shows pitfalls and rules with counts, dates and quotes, then the next step, and changes nothing outside our home', async () => {
    const box = sandbox();
    box.write(wrongFlag().says(`No. ${RULE}`), wrongFlag({ day: 3 }));
    const { code, stdout, stderr } = await box.cli(['learn']);
    expect([code, stderr]).toEqual([0, '']);
    expect(stdout).toContain('Read 2 sessions in 1 project: 3 messages, 4 tool calls.');
    expect(stdout).toMatch(
      /#1 .*`--table` worked\.\n +2 sessions, 2026-03-01 to 2026-03-03 · "Error: unknown flag: --csv"/,
    );
    expect(stdout).toMatch(/#2 +Never commit to main[^]*saidonce install/);
    expect([readdirSync(box.root).sort(), readdirSync(box.home.agent.folder)]).toEqual([
      ['.claude', '.saidonce'],
      ['projects'],
    ]);
    expect(existsSync(box.home.address)).toBe(false);
  });

  it('points to the demo when there is no history', async () => {
    const { code, stdout } = await sandbox().cli(['learn']);
    expect([code, stdout]).toEqual([0, expect.stringMatching(/no Claude Code or Codex history[^]*saidonce demo/)]);
  });
});

it('context and review name the rules that did not fit the briefing', async () => {
  const box = sandbox();
  box.configure({ briefingTokens: 100 });
  const rules = Array.from({ length: 12 }, (_, at) => `Never import module${at} from the shared packages`);
  box.write(...rules.map((rule, day) => story({ day: day + 1 }).says(rule)));
  await box.cli(['learn']);
  const { leftOut } = await jsonOf(box, ['context', '--project', 'shop']);
  expect(leftOut.length).toBeGreaterThan(0);
  const [context, review] = [
    await box.cli(['context', '--project', 'shop']),
    await box.cli(['review', '--project', 'shop']),
  ];
  for (const { text } of leftOut) {
    expect(context.stdout).not.toContain(text);
    expect([context.stderr, review.stdout]).toEqual([expect.stringContaining(text), expect.stringContaining(text)]);
  }
});

it('demo shows the whole loop, and leaves nothing behind', async () => {
  const box = sandbox();
  const { code, stdout } = await box.cli(['demo'], { env: { TMPDIR: box.root } });
  expect(code).toBe(0);
  expect(stdout).toMatch(
    /briefing:[^]*│ - .*pnpm[^]*hears:[^]*│ - .*src\/generated[^]*says:[^]*│ - .*`--name-only` worked/,
  );
  expect(readdirSync(box.root)).toEqual([]);
});

it.each(['without', 'with'])(
  'add, list, show, query, edit, undo, context and forget work %s a daemon',
  async (daemon) => {
    const box = sandbox();
    const [cwd, elsewhere] = [repositoryIn(box, 'shop'), repositoryIn(box, 'blog')];
    if (daemon === 'with') await box.serve();
    const { id, ...added } = await jsonOf(box, ['add', RULE], { cwd });
    await box.cli(['add', 'Write in English'], { cwd: elsewhere });
    expect(added).toMatchObject({ text: RULE, status: 'active', origin: 'user', scope: 'project', project: 'shop' });

    expect((await jsonOf(box, ['list'], { cwd })).lessons).toMatchObject([{ id }]);
    expect((await jsonOf(box, ['list'])).lessons).toHaveLength(2);
    expect((await jsonOf(box, ['query', 'committing', '-p', 'shop'])).results).toMatchObject([{ id }]);
    expect(await jsonOf(box, ['edit', `#${id}`, '--pin'])).toMatchObject({ pinned: true });
    expect(await jsonOf(box, ['undo', String(id)])).toMatchObject({ pinned: false });
    expect((await box.cli(['show', String(id)])).stdout).toMatch(/Evidence\n.*Never commit[^]*History\n.*ADD/);
    expect((await box.cli(['context'], { cwd })).stdout).toContain(`- ${RULE} [#${id}]`);

    expect(await box.cli(['forget', String(id)])).toMatchObject({ code: 2, stderr: expect.stringContaining('--yes') });
    expect(await jsonOf(box, ['forget', String(id), '--yes'])).toEqual({ lessons: 1, sessions: 0 });
    expect((await jsonOf(box, ['status'])).daemon === null).toBe(daemon === 'without');
  },
);

it('names what forget would really erase before it asks', async () => {
  const box = sandbox();
  const cwd = repositoryIn(box, 'shop');
  box.file(join(cwd, 'src/cart.js'), '');
  box.write(states(RULE, { id: 'abcdef12-3456', folder: cwd }));
  await box.cli(['learn']);
  const question = async (...args) => (await box.cli(['forget', ...args], { cwd })).stderr;
  expect(await question('-p', 'src')).toContain('of the project shop (1 session)?');
  expect(await question('--session', 'abc')).toMatch(/Erase session abcdef12, ".+", and what only it taught/);
});

it('lists all that forget will take, and warns of a guard that ends even when it does not ask', async () => {
  const box = sandbox();
  const first = states('Never force push.', { id: 'abcdef12-3456' }).says('Always squash commits.');
  box.write(first, states('Always squash commits.', { day: 2 }));
  await box.cli(['learn']);
  await box.cli(['enforce', '1', '--mode', 'deny', '--yes']);
  const warning = /Warning: The guard of #1 ends, .* "Never force push\."\n$/;
  const { stdout } = await box.cli(['forget', '--session', 'abc']);
  expect(stdout).toMatch(
    /^Lessons that are erased\n +#1 +Never force push\.\n\nSessions that are erased\n +abcdef12 .*\n\nLessons that stay\n +#2 .*\n +loses the evidence of 1 session\n/,
  );
  expect(stdout).toMatch(warning);
  expect((await box.cli(['forget', '--session', 'abc', '--yes'])).stdout).toMatch(warning);
});

it('loses none of several commands that write at once', async () => {
  const box = sandbox();
  const texts = ['Use cents', 'Prefer UTC', 'Log as JSON', 'Queue all mail', 'Host fonts locally'];
  const runs = await Promise.all(texts.map((text) => box.cli(['add', text])));
  expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0]);
  expect((await jsonOf(box, ['list'])).lessons.map(({ text }) => text).sort()).toEqual(texts.toSorted());
});

it.each([
  [['lsit'], 2, 'Did you mean list?'],
  [['list', '--jsno'], 2, 'Did you mean --json?'],
  [['list', '--status', 'actve'], 2, '"status": "actve" is unknown. Did you mean "active"? It can be: candidate,'],
  [['edit', '1', '--scope', 'globl'], 2, 'Did you mean "global"?'],
  [['enforce', '1', '--mode', 'denny'], 2, 'Did you mean "deny"?'],
  [['model', 'enabel', '--cap', '1'], 2, 'Did you mean "enable"?'],
  [['model', 'enable', '--backend', 'cluade'], 2, 'Did you mean "claude"?'],
  [['model', '--base-url', 'x'], 2, '--base-url goes with `model enable`'],
  [['query', 'main', '-n', 'few'], 2, '"limit": It must be a number.'],
  [['query', 'main', '-n', '999'], 2, '"limit": It must be at most 200.'],
  [['query', 'main', '--all', '-p', 'shop'], 2, "'-a, --all' cannot be used with option '-p"],
  [['edit', '1', '--pin', '--unpin'], 2, "'--pin' cannot be used with option '--unpin'"],
  [['add', 'never', 'use', '--force'], 2, "saidonce: unknown option '--force'\nPut `--` before text"],
  [['list', '-p', 'shpo'], 1, 'No project "shpo" is known. Did you mean "shop"?'],
  [['show', 'abc'], 2, '"abc" is not a lesson\'s id'],
  [['show', '99'], 1, 'There is no lesson #99'],
  [['forget', '-p', 'shpo'], 1, 'Did you mean "shop"?'],
  [['forget', '--session', 'abc'], 1, 'No session "abc"'],
  [['config', '--reset'], 2, '--reset takes the name of one setting'],
  [['config', 'briefingTokns', '5'], 2, 'Did you mean "briefingTokens"?'],
  [['config', 'briefingTokens', 'many'], 2, '"briefingTokens": It must be a number'],
  [['config', 'model.backend', 'cluade'], 2, 'Did you mean "claude"?'],
])('%j exits with %i and names the cause', async (args, code, message) => {
  const box = sandbox();
  await box.cli(['add', RULE, '-p', '/work/shop']);
  expect(await box.cli(args)).toEqual({ code, stdout: '', stderr: expect.stringContaining(message) });
});

it.each([
  [[], 'Usage: saidonce [options] [command]'],
  [['help'], 'Usage: saidonce [options] [command]'],
  [['help', 'forget'], 'Usage: saidonce forget'],
])('%j prints help', async (args, usage) => {
  expect(await sandbox().cli(args)).toEqual({ code: 0, stdout: expect.stringContaining(usage), stderr: '' });
});

it("answers for a deleted folder's project in a shell that still stands in it", async () => {
  const box = sandbox();
  const cwd = repositoryIn(box, 'shop');
  await box.cli(['add', RULE], { cwd });
  await box.cli(['add', 'Write in English', '-p', '/work/blog']);
  const script = 'mkdir gone && cd gone && rmdir ../gone && exec "$@" list --json';
  const { stdout } = spawnSync('/bin/sh', ['-c', script, 'sh', process.execPath, BIN], { cwd, env: box.env });
  expect(JSON.parse(stdout).lessons).toMatchObject([{ text: RULE }]);
});

it('gives every command help with an example, and a place in the manual', async () => {
  const manual = readFileSync(new URL('../../docs/commands.md', import.meta.url), 'utf8');
  const box = sandbox();
  for (const { usage, options = {} } of Object.values(CATALOGUE).flat()) {
    const [name] = usage.split(' ');
    expect((await box.cli([name, '--help'])).stdout).toMatch(new RegExp(`Examples:\\n  saidonce ${name}`));
    const rows = manual.match(new RegExp(`^\\| \`${name}[ \`].*`, 'gm')).join();
    const flags = Object.keys(options).map((flag) => /--[\w-]+/.exec(flag)[0]);
    expect(flags.filter((flag) => !rows.includes(flag) && !['--json', '--project'].includes(flag))).toEqual([]);
  }
});

it('prints no escape code from stored text, and colours only when they are wanted', async () => {
  const box = sandbox();
  box.write(states('remember: mind \u001b]0;title\u0007\u001b[2Jthe \u009b gap', { folder: '/work/\u001b[2Jshop' }));
  for (const args of [['learn'], ['list'], ['show', '1'], ['show', '1', '--json'], ['query', 'gap']]) {
    const { stdout } = await box.cli(args);
    expect([stdout.includes('gap'), /[^\P{Cc}\n]/u.test(stdout)]).toEqual([true, false]);
  }
  expect((await box.cli(['list'], { env: { FORCE_COLOR: '1' } })).stdout).toContain('\u001b[36m');
  expect((await box.cli(['list'], { env: { FORCE_COLOR: '1', NO_COLOR: '1' } })).stdout).not.toContain('\u001b');
});

it('lets no stored text set a colour of its own', async () => {
  const box = sandbox();
  box.write(states('remember: mind the gap', { folder: '/work/\u001b[31mshop' }));
  const { stdout } = await box.cli(['learn'], { env: { FORCE_COLOR: '1' } });
  expect(stdout).toContain('\u001b[1mshop\u001b[22m');
});

describe('settings', () => {
  it('are changed one at a time, and the rest stay as written', async () => {
    const box = sandbox();
    await box.cli(['config', 'briefingTokens', '400']);
    await box.cli(['config', 'exclude', 'one', 'two three']);
    await box.cli(['config', 'briefingTokens', '--reset']);
    expect(JSON.parse(readFileSync(box.home.settings, 'utf8'))).toEqual({ exclude: ['one', 'two three'] });
    expect(await jsonOf(box, ['config'])).toMatchObject({ briefingTokens: 600, exclude: ['one', 'two three'] });
  });

  it.each([
    ['with a byte order mark and CRLF', Buffer.from('\ufeff{\r\n"briefingTokens": 5\r\n}\r\n')],
    ['as UTF-16', Buffer.from('\ufeff{"briefingTokens": 5}', 'utf16le')],
  ])('are read when saved %s', async (_, bytes) => {
    const box = sandbox();
    box.file(box.home.settings, bytes);
    expect(await jsonOf(box, ['config', 'briefingTokens'])).toBe(5);
  });

  it('exclude a relative path from where it was typed, and say what is no longer excluded', async () => {
    const box = sandbox();
    const cwd = repositoryIn(box, 'shop');
    await box.cli(['config', 'exclude', 'scratch']);
    expect((await box.cli(['config', 'exclude', '.', '../blog'], { cwd })).stdout).toContain(
      'No longer excluded: scratch.',
    );
    expect(await jsonOf(box, ['config', 'exclude'])).toEqual([cwd, join(box.root, 'blog')]);
  });

  it("neither turn a model on, nor send one server's key to another", async () => {
    const box = sandbox();
    const refusal = { code: 2, stderr: expect.stringContaining('`saidonce model enable`') };
    expect(await box.cli(['config', 'model.enabled', 'true'])).toMatchObject(refusal);
    box.file(box.home.modelKey, 'a-dummy-key');
    expect(await box.cli(['config', 'model.baseUrl', 'http://127.0.0.1:1'])).toMatchObject(refusal);
    expect(existsSync(box.home.settings)).toBe(false);
    expect(await box.cli(['config', 'model.enabled', 'false'])).toMatchObject({ code: 0 });
  });

  it('stop a command when one is mistyped, since it may have been an exclusion', async () => {
    const box = sandbox();
    box.configure({ exlude: ['secret'] });
    expect(await box.cli(['learn'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('"exlude" is unknown. Did you mean "exclude"?'),
    });
    expect(existsSync(join(box.home.folder, 'saidonce.db'))).toBe(false);
  });
});
