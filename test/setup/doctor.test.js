import { appendFileSync, closeSync, cpSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openSqlite } from '../../src/home/sqlite.ts';
import { checkSpending } from '../../src/setup/doctor/learning.ts';
import { servicePaths } from '../../src/setup/installation.ts';
import { dayFromNow, story } from '../support/transcript.js';
import { machine, read } from './machine.js';

const UNIT = '.config/systemd/user/saidonce.service';

const session = (options) => story(options).says('Never push to main.').replies('Understood.');
const edit = (box, path, from, to) => box.file(path, read(path).replaceAll(from, to));
const editLauncher = (box, from, to) => edit(box, servicePaths(box.home).launcher, from, to);
const inDatabase = (box, statement) => openSqlite(box.home.database).exec(statement).close();

async function healthy(options) {
  const box = machine(options);
  box.write(session());
  await box.succeeds(['install']);
  await box.succeeds(['learn']);
  return box;
}

async function examine(box, options) {
  const { code, stdout } = await box.cli(['doctor', '--json'], options);
  const { ok, checks } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  return { ok, checks, named: (name) => checks.find((check) => check.name === name) };
}

function scribbleOnTable(box) {
  const database = openSqlite(box.home.database);
  const page = database.prepare(`SELECT rootpage FROM sqlite_schema WHERE name = 'anchors'`).pluck().get();
  const size = database.pragma('page_size', { simple: true });
  database.close();
  const file = openSync(box.home.database, 'r+');
  writeSync(file, Buffer.alloc(size, 0xff), 0, size, (page - 1) * size);
  closeSync(file);
}

/** A session that was briefed and then went on, and whose transcript may show what it was told. */
async function briefSession(box, { arrives }) {
  const live = story({ id: 'live', day: dayFromNow(0) });
  const { additionalContext } = JSON.parse((await box.hook('SessionStart')).stdout).hookSpecificOutput;
  if (arrives)
    live.record({ type: 'attachment', attachment: { type: 'hook_additional_context', content: [additionalContext] } });
  box.writeLive(live.says('Good morning').replies('Hello.'));
  await box.succeeds(['learn']);
}

function loseDriver(box) {
  const root = join(box.root, 'broken');
  cpSync(new URL('../../dist/cli', import.meta.url), join(root, 'dist/cli'), { recursive: true });
  box.file(join(root, 'package.json'), '{"type": "module"}');
  editLauncher(box, /'[^']*\/dist\/cli\/main\.js'/g, join(root, 'dist/cli/main.js'));
}

/** Each is a change to files, which can be put back: one installation serves for them all. */
const FAULTS_IN_FILES = [
  ['service', 'is gone', (box) => rmSync(join(box.root, UNIT))],
  ['service', 'will not start it', (box) => box.manager.run('disable')],
  ['node', 'gone or broken', (box) => rmSync(servicePaths(box.home).launcher)],
  ['node', 'finds no Node', (box) => editLauncher(box, '"$candidate" -e', '"$candidate.gone" -e')],
  ['node', 'program that the service runs is gone', (box) => editLauncher(box, 'main.js', 'gone.js')],
  ['node', 'driver does not load', loseDriver],
  ['versions', 'daemon 0.0.1', (box) => edit(box, box.home.address, /"version":.*"/g, '"version":"0.0.1"')],
  ['settings', 'briefingTokens', (box) => box.configure({ breifingTokens: 1 })],
  ['faults', 'last good settings', (box) => box.configure({ breifingTokens: 1 })],
  ['hooks', 'None of ours', (box) => box.file(box.settings, '{}')],
  ['hooks', 'incomplete', (box) => edit(box, box.settings, '"Stop"', '"Notification"')],
  ['hooks', 'disableAllHooks', (box) => edit(box, box.settings, /^\{/g, '{"disableAllHooks": true,')],
  ['hooks', 'not valid JSON', (box) => appendFileSync(box.settings, ',')],
  ['replies', 'No hook got an answer', (box) => edit(box, box.home.curlConfig, 'Bearer ', 'Bearer x')],
  ['replies', 'SessionStart got no', (box) => box.file(box.settings, read(box.settings).replace('.curlrc', ''))],
  ['mcp', 'is not in', (box) => rmSync(join(box.root, '.claude.json'))],
  ['mcp', 'the daemon has port', (box) => edit(box, join(box.root, '.claude.json'), /\d+\/v1/g, '1/v1')],
  ['mcp', 'does not give the token', (box) => rmSync(box.home.token)],
];

const FAULTS_WHILE_RUNNING = [
  ['daemon', 'does not answer', (box) => process.kill(box.address().pid, 'SIGSTOP')],
  ['daemon', 'gave up', (box) => box.succeeds(['stop']).then(() => (box.configure({ typo: 1 }), box.cli(['start'])))],
  ['reading', 'writes to', (box) => (box.env.CLAUDE_CONFIG_DIR = '~/work')],
  ['delivery', '0 of the last 1', (box) => briefSession(box, { arrives: false })],
];

const FAULTS_AT_REST = [
  ['daemon', 'not running', () => {}],
  ['database', 'is damaged', scribbleOnTable],
  ['faults', 'set aside', (box) => box.file(box.home.database, 'x'.repeat(8192))],
  ['database', 'format 99', (box) => inDatabase(box, 'PRAGMA user_version = 99')],
  ['reading', 'Behind by 1 transcript', (box) => box.write(session({ day: 2 }))],
  ['jobs', 'It broke.', (box) => inDatabase(box, `INSERT INTO jobs VALUES ('fold', 'shop', 9e15, 5, 'It broke.')`)],
];

async function expectRed(box, name, detail) {
  const { ok, named } = await examine(box);
  const red = { name, status: 'failed', detail: expect.stringContaining(detail), remedy: expect.any(String) };
  expect([ok, named(name)]).toEqual([false, red]);
}

describe('doctor', () => {
  it('finds nothing wrong with a working installation', async () => {
    const box = await healthy();
    await briefSession(box, { arrives: true });
    const { ok, checks, named } = await examine(box);
    expect([ok, checks.filter(({ status }) => status === 'failed')]).toEqual([true, []]);
    expect(named('replies').detail).toMatch(/8 commands answered: median \d+ ms/);
    expect(named('delivery').detail).toContain('1 of the last 1');

    const turnedRed = [...FAULTS_IN_FILES, ...FAULTS_WHILE_RUNNING, ...FAULTS_AT_REST].map(([name]) => name);
    expect(new Set(checks.map(({ name }) => name))).toEqual(new Set([...turnedRed, 'spending', 'skill', 'skipped']));
  });

  it('sees no damage in a search index that has changed since it last looked', async () => {
    const box = machine();
    const { api } = await box.serve();
    for (const text of ['Use pnpm, not npm', 'Never amend a pushed commit']) {
      await api('POST /v1/lessons', { text });
      expect(await api('GET /v1/checkup', {})).toMatchObject({ isSound: true });
    }
  });

  it('says what to do where nothing is installed', async () => {
    const { code, stdout } = await machine().cli(['doctor']);
    expect(code).toBe(1);
    expect(stdout).toMatch(/✗ service +It is not installed\.\n +→ Run `saidonce install`/);
  });

  it('turns red for each fault in a file, and green once it is mended', { timeout: 180_000 }, async () => {
    const box = await healthy();
    box.configure({});
    const { settings, token, address, curlConfig } = box.home;
    const outside = [UNIT, '.claude.json', 'manager/enabled'].map((name) => join(box.root, name));
    const paths = [settings, token, address, curlConfig, servicePaths(box.home).launcher, box.settings, ...outside];
    const saved = paths.map((path) => [path, read(path)]);
    for (const [name, detail, spoil] of FAULTS_IN_FILES) {
      await spoil(box);
      await expectRed(box, name, detail);
      for (const [path, text] of saved) box.file(path, text);
    }
    expect((await examine(box)).ok).toBe(true);
  });

  it.each(FAULTS_WHILE_RUNNING)('turns %s red: %s', async (name, detail, spoil) => {
    const box = await healthy();
    await spoil(box);
    await expectRed(box, name, detail);
  });

  it.each(FAULTS_AT_REST)('turns %s red with no daemon: %s', async (name, detail, spoil) => {
    const box = machine();
    box.write(session());
    await box.succeeds(['learn']);
    await spoil(box);
    await expectRed(box, name, detail);
  });

  it('only warns of a skipped line, with its transcript or without', async () => {
    const box = machine();
    const path = box.file(box.pathOf(session()), '{"type":\n');
    await box.succeeds(['learn']);
    const warning = { status: 'warning', detail: expect.stringContaining('1 line') };
    expect((await examine(box)).named('skipped')).toMatchObject(warning);
    rmSync(path);
    expect((await examine(box)).named('skipped')).toMatchObject(warning);
  });

  it("only warns of an earlier release's hooks, which do not fire before a file is read", async () => {
    const box = await healthy();
    edit(box, box.settings, /\|(?:Read|Grep)/g, '');
    const { ok, named } = await examine(box);
    expect([ok, named('hooks').status]).toEqual([true, 'warning']);
  });

  it('warns of slow hooks, and of a daemon that nothing will restart', async () => {
    const box = await healthy({ hasManager: false });
    box.program('curl', 'sleep 0.4; printf {}');
    const { named } = await examine(box);
    expect([named('replies').status, named('service').status]).toEqual(['warning', 'warning']);
  });

  it.each([
    ['ok', { spentToday: 0.2 }],
    ['ok', { spentToday: 1 }],
    ['failed', { spentToday: 0.6, capReached: true, queued: 3 }],
    ['failed', { lastFailure: { message: 'The key was refused.' } }],
  ])('judges spending %s for %j', (status, facts) => {
    const model = { name: 'a-model', spentToday: 0, dailyCap: 1, queued: 0, lastFailure: null, ...facts };
    expect(checkSpending({ model }).status).toBe(status);
  });
});
