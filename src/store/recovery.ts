import { mkdtempSync, renameSync, rmSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { messageOf, Problem } from '../core/errors.ts';
import { putInPlace, statOf } from '../home/files.ts';
import { backupPath, backupsOf, expand, expireBackups, isSound, withDraft } from './backup.ts';
import { isDamage, isSuspect, suspicionPath } from './damage.ts';
import { openStore, type Store } from './store.ts';

const Recovery = z.object({ setAside: z.string(), backupAt: z.string().nullable() });

/** Returns the folder that now holds the database's files. */
function moveAside(database: string): string {
  const folder = mkdtempSync(join(dirname(database), 'damaged-'));
  // The log goes first: left behind by a crash here, it would be replayed into the next database.
  for (const path of [`${database}-wal`, `${database}-shm`, database]) {
    if (statOf(path)) renameSync(path, join(folder, basename(path)));
  }
  return folder;
}

/** False when the backup is damaged too. */
function expandIfSound(backup: string, draft: string): boolean {
  try {
    expand(backup, draft);
    return isSound(draft);
  } catch (error) {
    if (isDamage(error)) return false;
    throw new Problem(
      'restore_failed',
      `The database is damaged, and its backup cannot be restored (${messageOf(error)}). Make room on the disk, and try again.`,
    );
  }
}

/** Keeps the damaged files, and puts the last good backup in their place if there is one. */
function recover(database: string): z.infer<typeof Recovery> {
  return withDraft(backupPath(database), (draft) => {
    // The copy comes first. If it failed with the database gone, the next start would begin an empty one, and back that up.
    const backup = backupsOf(database).find((path) => expandIfSound(path, draft));
    const setAside = moveAside(database);
    if (backup === undefined) return { setAside, backupAt: null };
    putInPlace(draft, database);
    return { setAside, backupAt: statSync(backup).mtime.toISOString() };
  });
}

/** SQLite takes an empty file for a new database, but a new one has no backup. */
const wasEmptied = (database: string): boolean => statOf(database)?.size === 0 && backupsOf(database).length > 0;

function openIfSound(database: string, onUpgrade?: () => void): Store | undefined {
  if (wasEmptied(database) || (isSuspect(database) && statOf(database) && !isSound(database))) return undefined;
  try {
    return openStore(database, onUpgrade);
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

/** The rescue in docs/reliability.md copies whatever rows can be read, and leaves this note. */
function mendIfRescued(store: Store): void {
  if (store.meta.get('rescued') === undefined) return;
  store.transaction(() => {
    store.packs.mend();
    store.meta.remove('rescued');
  });
}

/** Opens the database, or when it is damaged, what can stand in for it. What is damaged is never deleted. */
export function openOrRecover(database: string, onUpgrade?: () => void): Store {
  let store = openIfSound(database, onUpgrade);
  if (!store) {
    const recovery = recover(database);
    store = openStore(database, onUpgrade);
    store.meta.set('recovery', JSON.stringify(recovery));
  }
  mendIfRescued(store);
  // Without a daemon there is no daily backup to do so.
  expireBackups(database);
  rmSync(suspicionPath(database), { force: true });
  return store;
}

/** What the user should know of the last recovery, until they remove the files that were set aside. */
export function recoveryNotice(store: Store): string | undefined {
  const { setAside, backupAt } = Recovery.safeParse(JSON.parse(store.meta.get('recovery') ?? '{}')).data ?? {};
  if (!setAside || !statOf(setAside)) return undefined;
  const replacement = backupAt
    ? `Its backup of ${backupAt.slice(0, 10)} took its place`
    : 'There was no backup, so a new one was begun';
  return (
    `The database was damaged, and is set aside in ${setAside}. ${replacement}, and the transcripts on disk are read again. ` +
    'To restore more, see docs/reliability.md; removing that folder ends this notice.'
  );
}
