import { messageOf } from '../../core/errors.ts';
import { statOf } from '../../home/files.ts';
import { backupPath } from '../../store/backup.ts';
import type { Workshop } from '../workshop.ts';

const DAY_MS = 86_400_000;

/** Checks and copies the database once a day. A failure, such as a full disk, is tried again the next day. */
export function dailyBackups({ home, store, tasks, faults, now }: Workshop): () => Promise<void> {
  let failedAt = -Infinity;
  return async () => {
    const latest = Math.max(failedAt, statOf(backupPath(home.database))?.mtimeMs ?? -Infinity);
    if (now() - latest < DAY_MS || store.anchors.lastId() === 0) return;
    try {
      await tasks.run('backUp', home.database);
      faults.clear('backup');
    } catch (error) {
      failedAt = now();
      faults.report('backup', `The daily backup failed: ${messageOf(error)}`);
    }
  };
}
