// An earlier version is played by this one with redaction of named values switched off.
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it, vi } from 'vitest';
import { openSqlite } from '../../src/home/sqlite.ts';
import { backUpIfSound, backupPath, copyDatabase } from '../../src/store/backup.ts';
import { states, uneventful } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const version = vi.hoisted(() => ({ isEarlier: false }));
vi.mock('../../src/core/secrets/named.ts', async (original) => {
  const finders = Object.entries(await original());
  return Object.fromEntries(finders.map(([name, find]) => [name, (text) => (version.isEarlier ? [] : find(text))]));
});

const SECRET = /hunter\d|xy\d+z/i;
const leaksIn = (home) => home.filesHolding(SECRET);

const login = (day) =>
  story({ day })
    .says('Publish the image, API Key: Hunter3Xy99z')
    .uses('mcp__db__connect', { API_KEY_PROD: 'Hunter4Xy99z' })
    .runs('docker login -u ci -p Hunter5Xy99z --quick', { fails: 'Error: unknown flag: --quick' })
    .runs('docker login -u ci -p Hunter5Xy99z', { prints: 'Login Succeeded' })
    .runs('shopctl push', { fails: 'Error: rejected token: Hunter1Xy99z' })
    .runs('shopctl push --renew', { prints: 'Pushed' })
    .replies('Logged in with **Password:** Hunter5Xy99z');

async function earlierHome() {
  version.isEarlier = true;
  const home = world();
  const rule = states('remember: staging login is admin, password: `Hunter2Xy99z`', { day: 69 });
  await home.learn(login(1), login(68), rule, uneventful({ day: 70 }));
  const { id } = await home.api('POST /v1/lessons', {
    text: 'Sign in with <password>Hunter6$Xy99z</password>',
    project: 'shop',
  });
  await home.api('POST /v1/lessons', { text: 'Log in with **Password:** Hunter9Xy99z', project: 'shop' });
  await home.api('POST /v1/generate', {});
  await home.api('PATCH /v1/lessons/:id', {
    id,
    text: 'Sign in to the wiki with <password>Hunter7$Xy99z</password>',
    pinned: true,
  });
  home.pass({ days: 2 });
  await home.sync();
  await home.api('POST /v1/generate', {});
  home.engine.log('Could not connect with Pwd=Hunter8Xy99z;');
  return home;
}

const upgrade = (home, whileDown) =>
  home.restart(() => {
    home.sql(`DELETE FROM meta WHERE name = 'redaction'; UPDATE meta SET value = '0.0.1' WHERE name = 'version'`);
    home.sql(`UPDATE files SET checkpoint = json_remove(checkpoint, '$.edition')`);
    const db = openSqlite(home.home.database);
    copyDatabase(db, backupPath(home.home.database, 1));
    db.close();
    backUpIfSound(home.home.database);
    whileDown?.();
    version.isEarlier = false;
  });

const standing = async (home) =>
  (await home.lessons()).map(({ id, kind, status, pinned }) => ({ id, kind, status, pinned }));
const faultsOf = async (home) => (await home.api('GET /v1/status', {})).faults;

describe('an upgrade', () => {
  it.each(['kept', 'deleted'])(
    'leaves no secret in any file, and every lesson its id, with the transcripts %s',
    async (fate) => {
      const home = await earlierHome();
      const before = await standing(home);
      expect(leaksIn(home)).toEqual(
        expect.arrayContaining(['daemon.log', 'generated/shop/CLAUDE.md', 'saidonce.db-wal']),
      );
      if (fate === 'deleted') rmSync(home.home.projects, { recursive: true });

      await upgrade(home);
      expect(leaksIn(home)).toEqual([]);
      expect(await home.hook('SessionStart', { source: 'startup' })).toContain('admin, password: `[redacted]`');
      await home.sync();
      await home.api('POST /v1/generate', {});
      expect([leaksIn(home), await faultsOf(home)]).toEqual([[], []]);
      expect(await standing(home)).toEqual(before);
      expect(JSON.stringify(await home.api('GET /v1/search', { q: 'wiki' }))).toContain(
        '<password>[redacted]</password>',
      );
    },
  );

  it.each(['kept', 'deleted'])('leaves no secret in a full search index, with the transcripts %s', async (fate) => {
    const home = await earlierHome();
    const found = async (q) => (await home.api('GET /v1/history', { q })).results.map(({ text }) => text);
    expect(await found('Hunter3Xy99z')).toContain('Publish the image, API Key: Hunter3Xy99z');
    if (fate === 'deleted') rmSync(home.home.projects, { recursive: true });

    await upgrade(home);
    expect(leaksIn(home)).toEqual([]);
    await home.sync();
    expect(await found('Hunter3Xy99z')).toEqual([]);
    expect(await found('publish')).toEqual(Array(2).fill('Publish the image, API Key: [redacted]'));
    expect(leaksIn(home)).toEqual([]);
  });

  it('leaves an enforced guard the text that it forbids, and keeps that out of the team file', async () => {
    version.isEarlier = true;
    const home = world();
    const cwd = join(home.root, 'shop');
    home.file(join(cwd, '.git/HEAD'), 'ref: refs/heads/main\n');
    await home.learn(states('Never use the default database login.', { folder: cwd }));
    await home.api('PATCH /v1/guards/:id', { id: 1, mode: 'deny', check: 'edit: *; write: DB_PASSWORD=postgres' });
    await upgrade(home);
    await home.sync();

    const tool_input = { file_path: join(cwd, 'compose.env'), content: 'DB_PASSWORD=postgres' };
    const call = { hook_event_name: 'PreToolUse', session_id: 'live', cwd, tool_name: 'Write', tool_input };
    expect((await home.api('POST /v1/hook', call)).hookSpecificOutput?.permissionDecision).toBe('deny');
    expect(await home.api('POST /v1/team/export', { cwd, kinds: ['guards'] })).toMatchObject({
      added: [],
      withheld: [{ id: 1, reason: 'its check seems to hold a secret' }],
    });
  });

  it('keeps backups that can be restored, and does its work once', async () => {
    const home = await earlierHome();
    const before = await standing(home);
    const backup = backupPath(home.home.database, 1);
    await upgrade(home);
    const { ino, mode } = statSync(backup);
    expect(mode & 0o777).toBe(0o600);
    await home.restart();
    expect(statSync(backup).ino).toBe(ino);
    await home.restart(() => home.file(home.home.database, readFileSync(backup)));
    expect(await standing(home)).toEqual(before);
    await home.restart(() => home.file(home.home.database, ''));
    expect(await standing(home)).toEqual(before);
  });

  it('removes the drafts that a crash left, and a backup that cannot be read', async () => {
    const home = await earlierHome();
    const { database, generated } = home.home;
    const paths = [
      `${database}.backup.tmp`,
      `${database}.backup.tmp-wal`,
      `${database}.backup-v2`,
      join(generated, 'shop/.CLAUDE.md.7.tmp'),
    ];
    await upgrade(home, () => paths.map((path) => home.file(path, 'Hunter2Xy99z'.repeat(500))));
    expect([leaksIn(home), await faultsOf(home)]).toEqual([[], []]);
  });

  it('says so when another program holds the old pages, and finishes at the next start', {
    timeout: 60_000,
  }, async () => {
    const home = await earlierHome();
    let reader;
    await upgrade(home, () => {
      reader = openSqlite(home.home.database);
      reader.exec('BEGIN; SELECT count(*) FROM events');
    });
    expect(await faultsOf(home)).toEqual([expect.stringContaining('Another program is reading')]);
    await home.restart(() => reader.close());
    expect([leaksIn(home), await faultsOf(home)]).toEqual([[], []]);
  });

  it('does not bring back a forgotten record that it would now redact otherwise', async () => {
    version.isEarlier = true;
    const home = world();
    const session = story().says('Go on');
    session.records.push({
      type: 'custom-title',
      customTitle: 'Zanzibar, API Key: Hunter2Xy99z',
      sessionId: session.id,
    });
    await home.learn(session);
    await home.api('POST /v1/forget', { session: session.id });
    await upgrade(home);
    await home.sync();
    expect(home.filesHolding('Zanzibar')).toEqual([]);
  });
});
