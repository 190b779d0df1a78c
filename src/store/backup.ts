import { chmodSync, readdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { putInPlace } from '../home/files.ts';
import { type Database, openSqlite } from '../home/sqlite.ts';
import { isDamage, markSuspect } from './damage.ts';

/** The daily backup, or the one made before migrating from `version`. */
export const backupPath = (database: string, version?: number): string =>
  `${database}.backup${version ? `-v${version}` : ''}`;

/** The copy takes its name only once it is whole. */
export function copyDatabase(db: Database, path: string): void {
  const draft = `${path}.tmp`;
  rmSync(draft, { force: true });
  try {
    db.prepare('VACUUM INTO ?').run(draft);
    chmodSync(draft, 0o600);
    putInPlace(draft, path);
  } finally {
    rmSync(draft, { force: true });
  }
}

export function isSound(database: string): boolean {
  const db = openSqlite(database, { readonly: true });
  try {
    return db.pragma('integrity_check(1)', { simple: true }) === 'ok';
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  } finally {
    db.close();
  }
}

/** A damaged database must not replace its last good backup. */
export function backUpIfSound(database: string): void {
  if (!isSound(database)) return markSuspect(database);
  const db = openSqlite(database, { readonly: true });
  try {
    copyDatabase(db, backupPath(database));
  } finally {
    db.close();
  }
}

/** With the drafts of any that were cut short. */
export const backupsOf = (database: string): string[] =>
  readdirSync(dirname(database))
    .filter((name) => name.startsWith(basename(backupPath(database))))
    .map((name) => join(dirname(database), name));

export function removeBackups(database: string): void {
  for (const path of backupsOf(database)) rmSync(path, { force: true });
}
