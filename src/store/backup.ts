import {
  appendFileSync,
  chmodSync,
  closeSync,
  copyFileSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { unlessThrown } from '../core/errors.ts';
import { DAY_MS } from '../core/time.ts';
import { freeDeadBuffers } from '../home/buffers.ts';
import { putInPlace } from '../home/files.ts';
import { type Database, openSqlite } from '../home/sqlite.ts';
import { isDamage, markSuspect } from './damage.ts';
import { unpacked } from './packs.ts';

/** How long there is a way back to the release before an upgrade. */
const EARLIER_FORMAT_MS = 14 * DAY_MS;
const CHUNK_BYTES = 256 * 1024;
const PACKS_AT_A_TIME = 8;
const GZIP_MAGIC = 0x1f8b;

/** The daily backup, or the one made before migrating from `version`. */
export const backupPath = (database: string, version?: number): string =>
  `${database}.backup${version ? `-v${version}` : ''}`;

/** Lends `use` the path of a draft beside `path`, and leaves nothing there. */
export function withDraft<Result>(path: string, use: (draft: string) => Result): Result {
  const draft = `${path}.tmp`;
  rmSync(draft, { force: true });
  try {
    return use(draft);
  } finally {
    rmSync(draft, { force: true });
  }
}

/** One pass through a database gains little from a cache, and the daemon would keep the memory. */
function openLightly(path: string, readonly = false): Database {
  const db = openSqlite(path, { readonly });
  unlessThrown(() => db.pragma('cache_size = -256'));
  return db;
}

const hasTable = (db: Database, name: string): boolean =>
  db.prepare('SELECT 1 FROM sqlite_schema WHERE name = ?').get(name) !== undefined;

function vacuumInto(db: Database, path: string): void {
  db.prepare('VACUUM INTO ?').run(path);
  chmodSync(path, 0o600);
}

/** The copy takes its name only once it is whole. */
export function copyDatabase(db: Database, path: string): void {
  withDraft(path, (draft) => {
    vacuumInto(db, draft);
    putInPlace(draft, path);
  });
}

/** Indexes hardly compress, and can be made again: that of the history by its jobs, and the others from their statements. */
function dropIndexes(db: Database): void {
  db.exec(`
    INSERT OR IGNORE INTO jobs (type, subject, due_at) SELECT 'index', id, 0 FROM sessions;
    DELETE FROM passages;
    INSERT INTO passage_search (passage_search) VALUES ('delete-all');
    CREATE TABLE dropped_indexes AS SELECT name, sql FROM sqlite_schema WHERE type = 'index' AND sql IS NOT NULL`);
  for (const name of db.prepare<[], string>('SELECT name FROM dropped_indexes').pluck().all())
    db.exec(`DROP INDEX ${name}`);
}

/** For a database that came out of a daily backup, whoever unpacked it. Any other is left as it is. */
export function restoreIndexes(db: Database): void {
  if (!hasTable(db, 'dropped_indexes')) return;
  const statements = db.prepare<[], string>('SELECT sql FROM dropped_indexes').pluck().all();
  db.transaction(() => db.exec([...statements, 'DROP TABLE dropped_indexes'].join(';'))).immediate();
}

/** Makes a backup out of a copy of the database, which it spoils. */
export function compress(copy: string, to: string): void {
  using(openLightly(copy), (db) => {
    // Pages of zeros take no room once compressed.
    db.pragma('secure_delete = ON');
    db.transaction(dropIndexes)(db);
  });
  const [file, chunk] = [openSync(copy, 'r'), Buffer.allocUnsafeSlow(CHUNK_BYTES)];
  try {
    // Gzip files that are joined make one.
    for (let length = readSync(file, chunk); length > 0; length = readSync(file, chunk)) {
      appendFileSync(to, gzipSync(chunk.subarray(0, length)), { mode: 0o600 });
      freeDeadBuffers();
    }
  } finally {
    closeSync(file);
  }
}

/** Only the daily backup is, and not that of every release. */
export function isCompressed(backup: string): boolean {
  const [file, start] = [openSync(backup, 'r'), Buffer.alloc(2)];
  try {
    readSync(file, start);
  } finally {
    closeSync(file);
  }
  return start.readUInt16BE() === GZIP_MAGIC;
}

/** Writes out the database that a backup holds. */
export function expand(backup: string, to: string): void {
  if (isCompressed(backup)) writeFileSync(to, gunzipSync(readFileSync(backup)), { mode: 0o600 });
  else copyFileSync(backup, to);
  using(openSqlite(to), restoreIndexes);
}

/** SQLite does not look inside them. */
function checkPacks(db: Database): void {
  for (const { id, lines } of db.prepare<[], { id: number; lines: Buffer }>('SELECT id, lines FROM packs').iterate()) {
    unpacked(lines);
    if (id % PACKS_AT_A_TIME === 0) freeDeadBuffers();
  }
}

export function isSound(database: string): boolean {
  const db = openLightly(database, true);
  try {
    if (db.pragma('integrity_check(1)', { simple: true }) !== 'ok') return false;
    if (hasTable(db, 'packs')) checkPacks(db);
    return true;
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  } finally {
    db.close();
  }
}

export function using<Result>(db: Database, use: (db: Database) => Result): Result {
  try {
    return use(db);
  } finally {
    db.close();
  }
}

/** A damaged database must not replace its last good backup. */
export function backUpIfSound(database: string): void {
  if (!isSound(database)) return markSuspect(database);
  const backup = backupPath(database);
  withDraft(`${backup}-whole`, (copy) => {
    using(openLightly(database, true), (db) => vacuumInto(db, copy));
    withDraft(backup, (draft) => {
      compress(copy, draft);
      putInPlace(draft, backup);
    });
  });
  expireBackups(database);
}

/** The copy stands in for the daily backup, which is older, and would take as much room and time to redact again. */
export function backUpBeforeMigrating(db: Database, version: number): void {
  const copy = backupPath(db.name, version);
  copyDatabase(db, copy);
  if (isSound(copy)) rmSync(backupPath(db.name), { force: true });
}

/** With the drafts of any that were cut short. */
const backupFilesOf = (database: string): string[] =>
  readdirSync(dirname(database))
    .filter((name) => name.startsWith(basename(backupPath(database))))
    .map((name) => join(dirname(database), name));

/** The latest first. */
export const backupsOf = (database: string): string[] =>
  backupFilesOf(database)
    .filter((path) => /\.backup(?:-v\d+)?$/.test(path))
    .sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);

export function expireBackups(database: string): void {
  for (const path of backupsOf(database))
    if (path !== backupPath(database) && Date.now() - statSync(path).mtimeMs > EARLIER_FORMAT_MS) rmSync(path);
}

export function removeBackupDrafts(database: string): void {
  for (const path of backupFilesOf(database)) if (path.includes('.tmp', database.length)) rmSync(path);
}

export function removeBackups(database: string): void {
  for (const path of backupFilesOf(database)) rmSync(path, { force: true });
}
