// A temporary home, and the built product run inside it as a user would run it.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { onTestFinished, vi } from 'vitest';
import { apiOver } from '../../src/cli/api.ts';
import { readAddress } from '../../src/home/address.ts';
import { askDaemon } from '../../src/home/ask-daemon.ts';
import { homeFrom } from '../../src/home/paths.ts';
import { openSqlite } from '../../src/home/sqlite.ts';
import { filesHolding } from './stored.js';

export const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));

/** Waits for something that another process brings about. */
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 25 });

/** Removed when the test ends, with any daemon that was started in it. */
export function sandbox({ env: extraEnv, prefix = 'so-' } = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), prefix)));
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin`,
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    HOME: root,
    SAIDONCE_PORT: '0',
    ...extraEnv,
  };
  const home = homeFrom(env);
  onTestFinished(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }));

  const pathOf = ({ id, folder }) => join(home.projects, folder.replace(/[^A-Za-z\d]/g, '-'), `${id}.jsonl`);

  function file(path, content) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    return path;
  }

  return {
    root,
    env,
    home,
    file,
    pathOf,
    /** Saves stories as sessions that ended when their last records say. */
    write(...stories) {
      for (const story of stories) {
        const endedAt = new Date(story.records.findLast(({ timestamp }) => timestamp).timestamp);
        utimesSync(file(pathOf(story), story.text()), endedAt, endedAt);
      }
    },
    /** Saves a story as a session that is going on: its last record is not older than now. */
    writeLive(story) {
      const last = story.records.findLast(({ timestamp }) => timestamp);
      if (last && Date.parse(last.timestamp) < Date.now()) last.timestamp = new Date().toISOString();
      return file(pathOf(story), story.text());
    },
    /** Changes the database behind the product's back. */
    sql: (statements) => {
      const db = openSqlite(home.database);
      db.exec(statements);
      db.close();
    },
    filesHolding: (text) => filesHolding(home.folder, text),
    configure: (settings) => file(home.settings, JSON.stringify(settings)),

    /** Runs a command. Resolves to `{ code, stdout, stderr }` however it exits. */
    cli: (args, { cwd = root, input = '', env: overrides } = {}) =>
      new Promise((resolve) => {
        const options = { cwd, env: { ...env, ...overrides }, maxBuffer: 2 ** 28 };
        const child = execFile(process.execPath, [BIN, ...args], options, (error, stdout, stderr) =>
          resolve({ code: error?.code ?? 0, stdout, stderr }),
        );
        child.stdin.on('error', () => {}).end(input);
      }),

    /** Starts `saidonce serve`, and resolves once it listens. `under` is a command that turns into the one after it. */
    async serve({ under = [] } = {}) {
      const [program, ...args] = [...under, process.execPath, BIN, 'serve'];
      const child = spawn(program, args, { cwd: root, env, stdio: ['ignore', 'ignore', 'inherit'] });
      const exited = once(child, 'exit');
      const stop = (signal = 'SIGTERM') => (child.kill(signal), exited);
      onTestFinished(() => stop('SIGKILL'));
      await eventually(() => {
        if (readAddress(home)?.pid !== child.pid) throw new Error('The daemon is not listening yet.');
      });
      return {
        pid: child.pid,
        address: readAddress(home),
        api: apiOver((request) => askDaemon(home, request)),
        stop,
        exited,
      };
    },
  };
}
