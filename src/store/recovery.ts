import { copyFileSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { z } from 'zod';
import { statOf } from '../home/files.ts';
import { backupPath, isSound } from './backup.ts';
import { isDamage, isSuspect, suspicionPath } from './damage.ts';
import { openStore, type Store } from './store.ts';

const Recovery = z.object({ setAside: z.string(), backupAt: z.string().nullable() });

/** Keeps the damaged files, and puts the last good backup in their place if there is one. */
function recover(database: string): z.infer<typeof Recovery> {
  const setAside = mkdtempSync(join(dirname(database), 'damaged-'));
  // The log goes first: left behind by a crash here, it would be replayed into the next database.
  for (const path of [`${database}-wal`, `${database}-shm`, database]) {
    if (statOf(path)) renameSync(path, join(setAside, basename(path)));
  }
  const backup = backupPath(database);
  const backupAt = statOf(backup) && isSound(backup) ? statOf(backup)?.mtime.toISOString() : undefined;
  if (backupAt) copyFileSync(backup, database);
  return { setAside, backupAt: backupAt ?? null };
}

function openIfSound(database: string): Store | undefined {
  if (isSuspect(database) && statOf(database) && !isSound(database)) return undefined;
  try {
    return openStore(database);
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

/** Opens the database, or when it is damaged, what can stand in for it. Nothing is ever deleted. */
export function openOrRecover(database: string): Store {
  let store = openIfSound(database);
  if (!store) {
    const recovery = recover(database);
    store = openStore(database);
    store.meta.set('recovery', JSON.stringify(recovery));
  }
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
