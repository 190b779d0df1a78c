import { appendFileSync, closeSync, mkdirSync, openSync, rmSync, writeSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openSqlite } from '../../src/home/sqlite.ts';
import { checkSpending } from '../../src/setup/doctor/learning.ts';
import { servicePaths } from '../../src/setup/installation.ts';
import { story } from '../support/transcript.js';
import { machine, read } from './machine.js';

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

const stopped = (spoil) => async (box) => {
  await box.succeeds(['stop']);
  await spoil(box);
};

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
  const live = story({ id: 'live', day: 10_000 });
  const { additionalContext } = JSON.parse((await box.hook('SessionStart')).stdout).hookSpecificOutput;
  if (arrives)
    live.record({ type: 'attachment', attachment: { type: 'hook_additional_context', content: [additionalContext] } });
  box.writeLive(live.says('Good morning').replies('Hello.'));
  await box.succeeds(['learn']);
}

function loseDriver(box) {
  const root = join(box.root, 'broken');
  for (const name of ['cli/main.js', 'home/sqlite.js', 'core/errors.js'])
    box.file(join(root, 'dist', name), read(new URL(`../../dist/${name}`, import.meta.url)));
  box.file(join(root, 'package.json'), '{"type": "module"}');
  editLauncher(box, /'[^']*\/dist\/cli\/main\.js'/g, join(root, 'dist/cli/main.js'));
}

const FAULTS = [
  ['service', 'a deleted unit', (box) => rmSync(join(box.root, '.config/systemd/user/saidonce.service')), 'is gone'],
  ['service', 'a disabled unit', (box) => box.manager.run('disable'), 'will not start it'],
  ['node', 'a deleted launcher', (box) => rmSync(servicePaths(box.home).launcher), 'gone or broken'],
  ['node', 'a Node that is gone', (box) => editLauncher(box, '"$candidate" -e', '"$candidate.gone" -e'), 'no Node'],
  ['node', 'a program that is gone', (box) => editLauncher(box, 'main.js', 'gone.js'), 'program'],
  ['node', 'a driver that does not load', loseDriver, 'driver does not load'],
  ['daemon', 'a stopped daemon', stopped(() => {}), 'not running'],
  ['daemon', 'a hung daemon', (box) => process.kill(box.address().pid, 'SIGSTOP'), 'does not answer'],
  ['daemon', 'a service that gave up', stopped((box) => (box.configure({ typo: 1 }), box.cli(['start']))), 'gave up'],
  [
    'versions',
    'an older daemon',
    (box) => edit(box, box.home.address, /"version":"[^"]*"/g, '"version":"0.0.1"'),
    '0.0.1',
  ],
  ['settings', 'a mistyped setting', (box) => box.configure({ breifingTokens: 1 }), 'briefingTokens'],
  ['hooks', 'no hooks', (box) => box.file(box.settings, '{}'), 'None of ours'],
  ['hooks', 'a missing hook', (box) => edit(box, box.settings, '"Stop"', '"Notification"'), 'incomplete'],
  [
    'hooks',
    'hooks turned off',
    (box) => edit(box, box.settings, /^\{/g, '{"disableAllHooks": true,'),
    'disableAllHooks',
  ],
  ['hooks', 'broken client settings', (box) => appendFileSync(box.settings, ','), 'not valid JSON'],
  ['replies', 'a curl that fails', (box) => box.program('curl', 'exit 2'), 'No hook got an answer'],
  ['replies', 'a wrong token', (box) => edit(box, box.home.curlConfig, 'Bearer ', 'Bearer x'), 'No hook got an answer'],
  [
    'replies',
    'one broken hook',
    (box) => box.file(box.settings, read(box.settings).replace('hook.curlrc', 'x')),
    'SessionStart',
  ],
  ['mcp', 'no MCP entry', (box) => rmSync(join(box.root, '.claude.json')), 'is not in'],
  [
    'mcp',
    'another port',
    (box) => edit(box, join(box.root, '.claude.json'), /\d+\/v1/g, '1/v1'),
    'the daemon has port',
  ],
  ['mcp', 'a lost token', (box) => rmSync(box.home.token), 'does not give the token'],
  ['database', 'a damaged table', stopped(scribbleOnTable), 'is damaged'],
  [
    'database',
    'a file that is no database',
    stopped((box) => box.file(box.home.database, 'x'.repeat(8192))),
    'is damaged',
  ],
  ['database', 'a newer format', stopped((box) => inDatabase(box, 'PRAGMA user_version = 99')), 'format 99'],
  ['reading', 'an unread transcript', stopped((box) => box.write(session({ day: 2 }))), 'Behind by 1 transcript'],
  ['reading', 'another folder', (box) => (box.env.CLAUDE_CONFIG_DIR = '~/work'), 'writes to'],
  [
    'skipped',
    'a broken line',
    (box) => (box.file(box.pathOf(session()), '{"type":\n'), box.succeeds(['learn'])),
    '1 line',
  ],
  [
    'jobs',
    'a failed job',
    (box) => inDatabase(box, `INSERT INTO jobs VALUES ('fold', 'shop', 9e15, 5, 'It broke.')`),
    'It broke.',
  ],
  ['faults', 'unreadable settings', (box) => (mkdirSync(box.home.settings), box.hook('SessionStart')), 'Cannot read'],
  ['delivery', 'a briefing that never arrived', (box) => briefSession(box, { arrives: false }), '0 of the last 1'],
];

describe('doctor', () => {
  it('finds nothing wrong with a working installation, and leaves no trace in it', async () => {
    const box = await healthy();
    await briefSession(box, { arrives: true });
    const before = await box.succeeds(['status', '--json']);
    const { ok, checks, named } = await examine(box);
    expect([ok, checks.filter(({ status }) => status === 'failed')]).toEqual([true, []]);
    expect(checks.map(({ name }) => name).sort()).toEqual(
      [...new Set(FAULTS.map(([name]) => name)), 'spending'].sort(),
    );
    expect(named('replies').detail).toMatch(/8 commands answered: median \d+ ms/);
    expect(named('delivery').detail).toContain('1 of the last 1');
    expect(await box.succeeds(['status', '--json'])).toBe(before);
  });

  it('says what to do where nothing is installed', async () => {
    const { code, stdout } = await machine().cli(['doctor']);
    expect([code, stdout]).toEqual([
      1,
      expect.stringMatching(/✗ service +It is not installed\.\n +→ Run `saidonce install`/),
    ]);
  });

  it.each(FAULTS)('fails its %s check for %s', async (name, _, spoil, detail) => {
    const box = await healthy();
    await spoil(box);
    const { ok, named } = await examine(box);
    expect(named(name)).toEqual({
      name,
      status: 'failed',
      detail: expect.stringContaining(detail),
      remedy: expect.any(String),
    });
    expect(ok).toBe(false);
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
    ['failed', { spentToday: 1, queued: 3 }],
    ['failed', { lastFailure: { message: 'The key was refused.' } }],
  ])('judges spending %s for %j', (status, facts) => {
    const model = { name: 'a-model', spentToday: 0, dailyCap: 1, queued: 0, lastFailure: null, ...facts };
    expect(checkSpending({ model }).status).toBe(status);
  });
});
