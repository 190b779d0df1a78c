import { execFileSync, spawnSync } from 'node:child_process';
import {
  closeSync,
  copyFileSync,
  existsSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it, vi } from 'vitest';
import { openEngine } from '../../src/daemon/engine.ts';
import { createHome } from '../../src/home/paths.ts';
import { openSqlite } from '../../src/home/sqlite.ts';
import { backUpBeforeMigrating, backUpIfSound, backupPath, using } from '../../src/store/backup.ts';
import { isSuspect, markSuspect } from '../../src/store/damage.ts';
import { MIGRATIONS, migrate } from '../../src/store/migrate.ts';
import { openScratchCopy } from '../../src/store/store.ts';
import { canRun, skipping } from '../support/needs.js';
import { BIN, eventually, sandbox } from '../support/sandbox.js';
import { scriptArguments, source } from '../support/script.js';
import { contentOf } from '../support/stored.js';
import { busyHistory, states, withoutIds } from '../support/stories.js';
import { world } from '../support/world.js';

const RULE = 'Never commit to main.';
const textsFrom = async (api) => (await api('GET /v1/lessons', {})).lessons.map(({ text }) => text).sort();

function scribbleOn(database, from) {
  const file = openSync(database, 'r+');
  writeSync(file, Buffer.alloc(statSync(database).size - from, 'garbage'), 0, undefined, from);
  closeSync(file);
}

const WHY_NO_PRLIMIT = !canRun('prlimit', '--version') && 'prlimit (util-linux) is not installed';

const WHY_NO_SQLITE = !canRun('sqlite3', '-version') && 'the sqlite3 program is not installed';

/** Runs the commands under a heading of docs/reliability.md, but neither starts nor stops a daemon. */
function followDocs({ env }, heading) {
  const docs = readFileSync(new URL('../../docs/reliability.md', import.meta.url), 'utf8');
  const [, script] = /```sh\n(.*?)```/s.exec(docs.split(`\n## ${heading}\n`)[1]);
  const saidonce = `saidonce() { case $1 in start | stop) ;; *) node "${BIN}" "$@" ;; esac; }`;
  execFileSync('sh', ['-ec', `${saidonce}\n${script}`], { env });
}

/** A home with a rule that no transcript could give back, and the day's backup. */
async function backedUp() {
  const home = world();
  await home.api('POST /v1/lessons', { text: RULE });
  await home.engine.learner.rescan();
  return home;
}

describe('a damaged database', () => {
  it('is not taken for a new one when it was cut to nothing', async () => {
    const home = await backedUp();
    await home.restart(() => writeFileSync(home.home.database, ''));
    expect(await textsFrom(home.api)).toEqual([RULE]);
    expect((await home.sync()).faults).toEqual([expect.stringContaining('Its backup of')]);
  });

  it.skipIf(skipping(WHY_NO_PRLIMIT))('stays in its place while there is no room to restore its backup', async () => {
    const home = await backedUp();
    await home.restart(() => {
      scribbleOn(home.home.database, 0);
      const { status, stderr } = spawnSync('prlimit', ['--fsize=65536', process.execPath, BIN, 'list'], {
        env: home.env,
      });
      expect([status, String(stderr)]).toEqual([
        1,
        expect.stringMatching(/damaged, and its backup cannot be restored/),
      ]);
    });
    expect(await textsFrom(home.api)).toEqual([RULE]);
    expect(readdirSync(home.home.folder).filter((name) => name.startsWith('damaged'))).toHaveLength(1);
  });

  it('is set aside, and what the transcripts hold is learned again', async () => {
    const home = world();
    await home.learn(states(RULE));
    await home.restart(() =>
      writeFileSync(home.home.database, 'this is no database, but it is long enough to be taken for one'.repeat(9)),
    );
    const [notice] = (await home.sync()).faults;
    const folder = /set aside in (\S+)\. There was no backup/.exec(notice)[1];
    expect(readFileSync(join(folder, 'saidonce.db'), 'utf8')).toContain('no database');
    expect(await textsFrom(home.api)).toEqual([RULE]);

    rmSync(folder, { recursive: true });
    expect((await home.sync()).faults).toEqual([]);
  });

  it('is known by one wrong byte in a compressed trace, and its backup can be searched', async () => {
    const home = world();
    await home.learn(states(RULE));
    await home.engine.learner.fillIndex();
    await home.engine.learner.rescan();
    rmSync(home.home.projects, { recursive: true });
    home.sql(`UPDATE packs SET lines = unhex(substr(hex(lines), 1, 200) || 'FF' || substr(hex(lines), 203))`);
    backUpIfSound(home.home.database);
    await home.restart();
    expect((await home.sync()).faults).toEqual([expect.stringContaining('Its backup of')]);
    expect((await home.api('GET /v1/history', { q: 'commit' })).results).toMatchObject([{ text: RULE }]);
  });

  it('comes back from its backup with every table, index and trigger', async () => {
    const home = await backedUp();
    const schema = () =>
      using(openSqlite(home.home.database), (db) =>
        db.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all(),
      );
    const before = schema();
    await home.restart(() => scribbleOn(home.home.database, 0));
    expect(schema()).toEqual(before);
  });

  it.each([
    ['as an earlier release wrote it', (database) => copyFileSync(database, backupPath(database)), 'Its backup of'],
    ['cut short', (database) => truncateSync(backupPath(database), 2000), 'There was no backup'],
  ])('is set aside with its backup %s', async (_, change, notice) => {
    const home = await backedUp();
    await home.restart(() => {
      change(home.home.database);
      scribbleOn(home.home.database, 0);
    });
    expect((await home.sync()).faults).toEqual([expect.stringContaining(notice)]);
  });

  it.each([
    ['damaged', (database) => scribbleOn(database, 0)],
    ['cut to nothing', (database) => writeFileSync(database, '')],
  ])('is replaced by the copy from before a migration when it is %s, and there is no other', async (_, harm) => {
    const home = await backedUp();
    const { database } = home.home;
    await home.restart(() => {
      using(openSqlite(database), (db) => backUpBeforeMigrating(db, 1));
      expect(existsSync(backupPath(database))).toBe(false);
      harm(database);
    });
    expect(await textsFrom(home.api)).toEqual([RULE]);
  });

  it('is replaced by an older backup when the latest is damaged too', async () => {
    const home = await backedUp();
    const { database } = home.home;
    await home.restart(() => {
      copyFileSync(database, backupPath(database, 1));
      truncateSync(backupPath(database), 2000);
      scribbleOn(database, 0);
    });
    expect(await textsFrom(home.api)).toEqual([RULE]);
  });

  it('does not cost its daily backup when it is migrated', async () => {
    const home = await backedUp();
    const { database } = home.home;
    home.sql(`INSERT INTO packs (file, lines) VALUES (1, 'garbage')`);
    using(openSqlite(database), (db) => backUpBeforeMigrating(db, 1));
    expect(existsSync(backupPath(database))).toBe(true);
  });

  it('is suspected when the damage is met in the copy that `forget` rehearses on', async () => {
    const home = world();
    await home.learn(states(RULE));
    home.sql(`UPDATE packs SET lines = 'garbage'`);
    const copy = openScratchCopy(home.home.database);
    expect(() => copy.events.ofFile(1)).toThrow('damaged');
    copy.close();
    expect(isSuspect(home.home.database)).toBe(true);
  });

  it.skipIf(skipping(WHY_NO_SQLITE))(
    'gives back what deleted transcripts taught, by the commands in the docs',
    async () => {
      const home = world();
      await home.learn(states(RULE));
      await home.api('POST /v1/lessons', { text: 'Never use yarn.' });
      const before = await home.lessons();
      rmSync(home.home.projects, { recursive: true });
      home.sql(`INSERT INTO packs (file, lines) VALUES (1, 'garbage')`);
      await home.restart(() => markSuspect(home.home.database));
      expect(await home.lessons()).toEqual([]);

      await home.restart(() => followDocs(home, 'A damaged database'));
      expect(await home.lessons()).toEqual(before);
    },
  );

  it('is replaced by its backup in a running daemon, even when the damage lies deep', async () => {
    const box = sandbox();
    await box.cli(['add', 'Ask before deleting']);
    const first = await box.serve();
    await eventually(() => expect(existsSync(backupPath(box.home.database))).toBe(true));
    await first.stop();
    scribbleOn(box.home.database, 40 * 4096);
    box.write(states(RULE));

    const { api } = await box.serve();
    await eventually(async () =>
      expect((await api('POST /v1/sync', {})).faults).toEqual([expect.stringContaining('Its backup of')]),
    );
    expect(await textsFrom(api)).toEqual(['Ask before deleting', RULE]);
  });
});

it('refuses a database of a newer format, and leaves it alone', async () => {
  const box = sandbox();
  await box.cli(['add', RULE]);
  box.sql('PRAGMA user_version = 99');
  const bytes = readFileSync(box.home.database);
  const { code, stderr } = await box.cli(['list']);
  expect([code, stderr]).toEqual([
    1,
    expect.stringContaining(`has format 99, but this saidonce knows formats up to ${MIGRATIONS.length}`),
  ]);
  expect(readFileSync(box.home.database).equals(bytes)).toBe(true);
});

it('waits while another program is writing to the database', async () => {
  const box = sandbox();
  const { api } = await box.serve();
  await api('POST /v1/sync', {});
  const other = openSqlite(box.home.database).exec('BEGIN IMMEDIATE');
  const adding = api('POST /v1/lessons', { text: RULE });
  await Promise.race([adding, sleep(300)]);
  other.close();
  expect(await adding).toMatchObject({ text: RULE });
});

it('lets no other writer in between the reads and the writes of a transaction', () => {
  const { engine, home } = world();
  const other = openSqlite(home.database, { timeout: 0 });
  engine.store.transaction(() => {
    engine.store.meta.get('version');
    expect(() => other.exec('BEGIN IMMEDIATE')).toThrow('locked');
  });
  other.close();
});

it('goes on making its daily backup after the clock is set back', async () => {
  const { engine, home, learn } = world();
  await learn(states(RULE));
  await engine.learner.rescan();
  await learn(states('Never use npm.', { day: 2 }));
  const inAYear = new Date(Date.now() + 365 * 86_400_000);
  utimesSync(backupPath(home.database), inAYear, inAYear);
  await engine.learner.rescan();
  expect(contentOf(backupPath(home.database)).includes('Never use npm.')).toBe(true);
});

it('goes back to its daily backup by the commands in the docs', async () => {
  const home = await backedUp();
  await home.api('POST /v1/lessons', { text: 'Never use yarn.' });
  await home.restart(() => followDocs(home, 'Backups'));
  expect((await home.learn(states('Never use npm.'))).faults).toEqual([]);
  expect(await textsFrom(home.api)).toEqual([RULE, 'Never use npm.']);
});

it.each([
  ['the daily backup', ({ home }) => backUpIfSound(home.database)],
  ['a start', ({ restart }) => restart()],
])('keeps the database of an earlier format for two weeks, and then %s deletes it', async (_, next) => {
  const { home, file, restart } = await backedUp();
  const [old, recent] = [1, 2].map((version) => file(backupPath(home.database, version), 'as it was'));
  const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);
  utimesSync(old, daysAgo(15), daysAgo(15));
  utimesSync(recent, daysAgo(13), daysAgo(13));
  await next({ home, restart });
  expect([old, recent].filter(existsSync)).toEqual([recent]);
});

it('says that it will take a while only when it rewrites what an earlier version stored', async () => {
  const { home, sql } = sandbox();
  createHome(home);
  async function timesTold() {
    const onUpgrade = vi.fn();
    await openEngine(home, { onUpgrade }).close();
    return onUpgrade.mock.calls.length;
  }
  expect([await timesTold(), await timesTold()]).toEqual([0, 0]);
  copyFileSync(new URL('../fixtures/releases/0.1.0.db', import.meta.url), home.database);
  expect([await timesTold(), await timesTold()]).toEqual([2, 0]);
  sql(`DELETE FROM meta WHERE name = 'redaction'`);
  expect(await timesTold()).toBe(1);
});

it('backs up before a migration, and survives a kill in the middle of one', async () => {
  const box = sandbox();
  await box.cli(['add', RULE]);
  const next = 'CREATE TABLE later (x); DELETE FROM journal; SELECT die(); CREATE TABLE last (x)';
  const script = `
    import { openSqlite } from ${source('home/sqlite.ts')};
    import { MIGRATIONS, migrate } from ${source('store/migrate.ts')};
    const db = openSqlite(process.argv[1]);
    db.function('die', () => process.kill(process.pid, 'SIGKILL'));
    migrate(db, [...MIGRATIONS, ${JSON.stringify(next)}]);`;
  expect(spawnSync(process.execPath, [...scriptArguments(script), box.home.database]).signal).toBe('SIGKILL');
  expect((await box.cli(['list'])).stdout).toContain(RULE);

  const db = openSqlite(box.home.database);
  migrate(db, [...MIGRATIONS, 'CREATE TABLE later (x)']);
  expect(db.prepare('SELECT count(*) FROM journal').pluck().get()).toBe(1);
  expect(db.pragma('user_version', { simple: true })).toBe(MIGRATIONS.length + 1);
  db.close();
  expect(readFileSync(backupPath(box.home.database, MIGRATIONS.length)).includes(RULE)).toBe(true);
});

it('shows that learning has stopped for as long as it has, also between two tries', async () => {
  const home = world();
  await home.sync();
  home.sql(`CREATE TRIGGER refuse BEFORE INSERT ON events BEGIN SELECT raise(FAIL, 'no room'); END`);
  home.engine.learner.notice(home.writeLive(states(RULE)));
  const { faults } = home.engine;
  await eventually(() => expect(faults.all()).toHaveLength(1));

  const clear = vi.spyOn(faults, 'clear');
  await home.hook('SessionEnd');
  await expect(home.sync()).rejects.toThrow('no room');
  expect(clear).not.toHaveBeenCalledWith('learning');

  home.sql('DROP TRIGGER refuse');
  expect(await home.sync()).toMatchObject({ faults: [], sessions: 1 });
});

describe('a home that is deleted', () => {
  it('ends its daemon, which leaves the next one alone', async () => {
    const box = sandbox();
    const first = await box.serve();
    await first.api('POST /v1/sync', {});
    rmSync(box.home.folder, { recursive: true, maxRetries: 5 });
    const second = await box.serve();
    expect(await first.exited).toEqual([0, null]);
    expect((await second.api('GET /v1/status', {})).daemon.pid).toBe(second.pid);
  });

  it('only in part has its daemon found again', async () => {
    const box = sandbox();
    const { pid } = await box.serve();
    for (const path of [box.home.address, box.home.socket]) rmSync(path);
    await eventually(() => expect(existsSync(box.home.address)).toBe(true));
    expect((await box.cli(['stop'])).stdout).toContain(`Stopped the daemon (pid ${pid})`);
  });
});

describe.skipIf(skipping(WHY_NO_PRLIMIT))('a full disk', () => {
  it('is named by a command that cannot open the database', async () => {
    const box = sandbox();
    await box.cli(['add', RULE]);
    const { status, stderr } = spawnSync('prlimit', ['--fsize=1', process.execPath, BIN, 'status'], { env: box.env });
    expect([status, String(stderr)]).toEqual([1, expect.stringMatching(/disk .* is full.* Free some space/)]);
  });

  it('stops learning with a clear fault, keeps hooks answered, and loses nothing once there is room', async () => {
    const [box, undisturbed] = [sandbox(), world()];
    const history = busyHistory();
    await box.cli(['add', '--global', RULE]);
    const { api, pid } = await box.serve();
    await api('POST /v1/sync', {});
    // A limit on the size of files makes every write fail, as a full disk does, and needs no privilege.
    execFileSync('prlimit', [`--pid=${pid}`, '--fsize=1:unlimited']);
    box.write(...history);

    await expect(api('POST /v1/sync', {})).rejects.toThrow(/Learning has stopped.*disk .* is full/);
    const reply = await api('POST /v1/hook', { hook_event_name: 'SessionStart', session_id: 's', cwd: '/work/shop' });
    expect(reply.hookSpecificOutput.additionalContext).toContain(RULE);
    expect((await api('GET /v1/status', {})).faults).toContainEqual(expect.stringContaining('Learning has stopped'));

    execFileSync('prlimit', [`--pid=${pid}`, '--fsize=unlimited']);
    await api('POST /v1/sync', {});
    await undisturbed.learn(...history);
    const { lessons } = await api('GET /v1/lessons', { status: 'all' });
    expect(withoutIds(lessons.slice(1))).toEqual(withoutIds(await undisturbed.lessons()));
    expect(readdirSync(box.home.folder).filter((name) => name.startsWith('damaged'))).toEqual([]);
  });
});
