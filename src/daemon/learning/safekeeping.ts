import { messageOf } from '../../core/errors.ts';
import { DAY_MS } from '../../core/time.ts';
import { statOf } from '../../home/files.ts';
import { backupPath } from '../../store/backup.ts';
import type { Runtime } from '../runtime.ts';
import { learningTasks } from './tasks.ts';

const LONG_LOG_BYTES = 24 * 1024 * 1024;

/** Keeps the write-ahead log short. Its file shrinks only with the next write, so one size is checkpointed once. */
export function checkpoints({ home, tasks }: Runtime): () => Promise<void> {
  let doneAtSize = 0;
  return async () => {
    const size = statOf(`${home.database}-wal`)?.size ?? 0;
    if (size < LONG_LOG_BYTES || size === doneAtSize) return;
    await tasks.run(learningTasks.checkpoint, home.database);
    doneAtSize = size;
  };
}

/** Checks and copies the database once a day. A failure, such as a full disk, is tried again the next day. */
export function dailyBackups({ home, store, tasks, faults, now }: Runtime): () => Promise<void> {
  let failedAt = -Infinity;
  return async () => {
    // A time in the future is that of a clock which has since been set back.
    const isRecent = (time = -Infinity): boolean => Math.abs(now() - time) < DAY_MS;
    if (isRecent(failedAt) || isRecent(statOf(backupPath(home.database))?.mtimeMs) || store.anchors.lastId() === 0)
      return;
    try {
      await tasks.run(learningTasks.backUp, home.database);
      faults.clear('backup');
    } catch (error) {
      failedAt = now();
      faults.report('backup', `The daily backup failed: ${messageOf(error)}`);
    }
  };
}
