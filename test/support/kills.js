// Work that is cut short by a kill, and what it must come to all the same. The tests and bench/kills.js both use it.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { apiOver } from '../../src/cli/api.ts';
import { compareText } from '../../src/core/text.ts';
import { readAddress } from '../../src/home/address.ts';
import { askDaemon } from '../../src/home/ask-daemon.ts';
import { openSqlite } from '../../src/home/sqlite.ts';
import { openReadOnlyStore } from '../../src/store/store.ts';
import { blockOf, replyTo } from './reflection.js';
import { contentOf } from './stored.js';

const BIN = fileURLToPath(new URL('../../dist/cli/main.js', import.meta.url));
export const RELEASED_DATABASE = fileURLToPath(new URL('../fixtures/releases/740bc6e.db', import.meta.url));

const BEGAN = Date.now();
/** They hash the clock's time, or say where a body happens to be packed. */
const INCIDENTAL_COLUMNS = new Set(['digest', 'stamp', 'place']);
/** They hold such hashes too, and a kill may leave them a tie too many. `parts.test.js` holds them to their job. */
const INCIDENTAL_TABLES = new Set(['pieces', 'ties']);

const sync = (api) => api('POST /v1/sync', {});

/** Runs `use` with a new daemon, which may die at any moment. `under` is a command that turns into the one after it. */
export async function withDaemon({ root, env, home }, use, under = []) {
  const [program, ...args] = [...under, process.execPath, BIN, 'serve'];
  const child = spawn(program, args, { cwd: root, env, stdio: ['ignore', 'ignore', 'inherit'] });
  const exited = once(child, 'exit');
  const api = apiOver(async (request) => {
    while (readAddress(home)?.pid !== child.pid && child.exitCode === null && !child.signalCode) await sleep(5);
    return (await askDaemon(home, request)) ?? Promise.reject(new Error('The daemon is gone.'));
  });
  try {
    return await use({ api, pid: child.pid, exited });
  } finally {
    child.kill();
    await exited;
  }
}

/** Returns a function that puts our home back as it is now. */
export function snapshot({ root, home }, name) {
  cpSync(home.folder, join(root, name), { recursive: true, preserveTimestamps: true });
  return () => {
    rmSync(home.folder, { recursive: true });
    cpSync(join(root, name), home.folder, { recursive: true, preserveTimestamps: true });
  };
}

/** A time since this process began is the clock's, and differs from run to run. */
const timeless = (text) =>
  text
    .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, (time) => (Date.parse(time) >= BEGAN ? 'now' : time))
    .replace(/\b\d{13}(?:\.\d+)?\b/g, (time) => (Number(time) >= BEGAN ? 'now' : time));

function tablesIn(database) {
  const db = openSqlite(database, { readonly: true });
  const names = db.prepare(`SELECT name FROM pragma_table_list WHERE schema = 'main' AND type = 'table'`).pluck().all();
  const lineOf = (row) => timeless(JSON.stringify(row, (key, value) => (INCIDENTAL_COLUMNS.has(key) ? 0 : value)));
  const linesIn = (table) => db.prepare(`SELECT * FROM ${table}`).all().map(lineOf).sort(compareText);
  const tables = names.filter((name) => !INCIDENTAL_TABLES.has(name)).map((name) => [name, linesIn(name)]);
  const integrity = db.prepare('PRAGMA integrity_check').pluck().all();
  db.close();
  const store = openReadOnlyStore(database);
  const packs = [...store.events.pages()].flat().map(lineOf).sort(compareText);
  store.close();
  return { ...Object.fromEntries(tables), packs, integrity };
}

/** As lists of lines: every table, every generated file, and the files whose bytes hold `words`. */
function outcomeIn({ folder, database, generated }, words) {
  const paths = readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile())
    .sort();
  return {
    holders: paths.filter((path) => words && contentOf(path).includes(words)),
    drafts: paths.filter((path) => path.endsWith('.tmp')),
    ...Object.fromEntries(
      paths
        .filter((path) => path.startsWith(generated))
        .map((path) => [path, timeless(readFileSync(path, 'utf8')).split('\n')]),
    ),
    ...tablesIn(database),
  };
}

/** What a request for work that is already done is told. */
const REFUSALS = [404, 409];

/** Starts the daemon again, and asks again as a user would. Returns whether that was needed, and what it came to. */
export async function recover(box, { act, words }) {
  const wasUndone = await withDaemon(box, async ({ api }) => {
    const refusal = await act(api).then(
      () => undefined,
      (error) => (REFUSALS.includes(error.status) ? error : Promise.reject(error)),
    );
    await sync(api);
    while ((await api('GET /v1/history', { q: 'anything' })).unindexed > 0) await sleep(50);
    return !refusal;
  });
  return { wasUndone, outcome: outcomeIn(box.home, words) };
}

export const upgrading = { act: sync };

export async function forgetting(api, target, words) {
  const { digest } = await api('POST /v1/forget/preview', target);
  return { act: (ask) => ask('POST /v1/forget', { ...target, digest }), words };
}

/** A model hears a rule in each of the first messages that wait for one. */
export async function replying(api) {
  const [request] = (await api('GET /v1/model/requests', { kind: 'listen', limit: 1 })).requests;
  const heard = blockOf(request, 'messages')
    .flatMap(({ user = '' }) => /^\p{L}[\p{L} ,']{12,80}/u.exec(user) ?? [])
    .slice(0, 5)
    .map((quote) => ({ quote, text: `Bear in mind: ${quote}` }));
  if (heard.length === 0) throw new Error('The first request holds no message to hear a rule in.');
  return { act: (ask) => ask('POST /v1/model/requests/:id', { id: request.id, reply: replyTo(request, { heard }) }) };
}
