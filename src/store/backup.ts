import {
  appendFileSync,
  chmodSync,
  closeSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { constants, gunzipSync, gzipSync } from 'node:zlib';
import { DAY_MS } from '../core/time.ts';
import { putInPlace } from '../home/files.ts';
import { type Database, openSqlite } from '../home/sqlite.ts';
import { isDamage, markSuspect } from './damage.ts';
import { unpacked } from './packs.ts';

/** How long there is a way back to the release before an upgrade. */
const EARLIER_FORMAT_MS = 14 * DAY_MS;
const CHUNK_BYTES = 1024 * 1024;
const GZIP_MAGIC = 0x1f8b;

/** The search index does not compress, and is made again from the trace. */
const WITHOUT_SEARCH_INDEX = `
  PRAGMA secure_delete = ON;
  BEGIN;
  INSERT OR IGNORE INTO jobs (type, subject, due_at) SELECT 'index', id, 0 FROM sessions;
  DELETE FROM passages;
  INSERT INTO passage_search (passage_search) VALUES ('delete-all');
  COMMIT`;

/** The daily backup, or the one made before migrating from `version`. */
export const backupPath = (database: string, version?: number): string =>
  `${database}.backup${version ? `-v${version}` : ''}`;

export const isOfEarlierFormat = (backup: string): boolean => /\.backup-v\d+$/.test(backup);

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

/** A chunk at a time, since gzip files that are joined make one. */
export function compress(from: string, to: string): void {
  const [file, chunk] = [openSync(from, 'r'), Buffer.allocUnsafeSlow(CHUNK_BYTES)];
  try {
    for (let length = readSync(file, chunk); length > 0; length = readSync(file, chunk))
      appendFileSync(to, gzipSync(chunk.subarray(0, length), { level: constants.Z_BEST_SPEED }), { mode: 0o600 });
  } finally {
    closeSync(file);
  }
}

/** Writes out the database that a backup holds. Only the daily one is compressed, and earlier releases' was not. */
export function expand(backup: string, to: string): void {
  const bytes = readFileSync(backup);
  const isCompressed = bytes.length > 1 && bytes.readUInt16BE() === GZIP_MAGIC;
  writeFileSync(to, isCompressed ? gunzipSync(bytes) : bytes, { mode: 0o600 });
}

export function isSound(database: string): boolean {
  const db = openSqlite(database, { readonly: true });
  try {
    if (db.pragma('integrity_check(1)', { simple: true }) !== 'ok') return false;
    if (db.prepare(`SELECT 1 FROM sqlite_schema WHERE name = 'packs'`).get())
      for (const pack of db.prepare<[], Uint8Array>('SELECT lines FROM packs').pluck().iterate()) unpacked(pack);
    return true;
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  } finally {
    db.close();
  }
}

export function using(db: Database, use: (db: Database) => void): void {
  try {
    use(db);
  } finally {
    db.close();
  }
}

/** A damaged database must not replace its last good backup. */
export function backUpIfSound(database: string): void {
  if (!isSound(database)) return markSuspect(database);
  const backup = backupPath(database);
  withDraft(`${backup}-whole`, (copy) => {
    using(openSqlite(database, { readonly: true }), (db) => vacuumInto(db, copy));
    using(openSqlite(copy), (db) => db.exec(WITHOUT_SEARCH_INDEX));
    withDraft(backup, (draft) => {
      compress(copy, draft);
      putInPlace(draft, backup);
    });
  });
  for (const path of backupsOf(database).filter(isOfEarlierFormat))
    if (Date.now() - statSync(path).mtimeMs > EARLIER_FORMAT_MS) rmSync(path);
}

/** With the drafts of any that were cut short. */
export const backupsOf = (database: string): string[] =>
  readdirSync(dirname(database))
    .filter((name) => name.startsWith(basename(backupPath(database))))
    .map((name) => join(dirname(database), name));

export function removeBackups(database: string): void {
  for (const path of backupsOf(database)) rmSync(path, { force: true });
}
