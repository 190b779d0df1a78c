/** What the learner does between rounds, to keep the store small, safe and true to the repositories. */

import { join } from 'node:path';
import { batchesOf, unique } from '../../core/collections.ts';
import { messageOf } from '../../core/errors.ts';
import type { Project } from '../../core/project.ts';
import { DAY_MS } from '../../core/time.ts';
import { statOf } from '../../home/files.ts';
import { backupPath } from '../../store/backup.ts';
import type { Runtime } from '../runtime.ts';
import { inTurns } from '../tasks/turns.ts';
import { record } from './journal.ts';
import { sparedSince } from './retention.ts';
import { learningTasks } from './tasks.ts';

/** History that was only just read stays whole for a day, so that its first audit and reflection see all of it. */
const GRACE_MS = DAY_MS;
const SESSIONS_AT_A_TIME = 50;
const EVENTS_PER_TURN = 300;
const MAX_CHECKOUTS = 8;
/** A daemon's log stays on the disk, and a command's goes as it ends. */
const LONG_LOG_BYTES = { inDaemon: 4 * 1024 * 1024, inCommand: 24 * 1024 * 1024 };

/** Thins the traces of some sessions that have grown old. */
export async function archiveOld(runtime: Runtime): Promise<void> {
  const { store, tasks, settings, now } = runtime;
  const terms = { settings: settings(), sparedSince: sparedSince(runtime) };
  const old = store.archives.due(settings().traceDays, now() - GRACE_MS, SESSIONS_AT_A_TIME);
  for (const session of [...old, ...store.archives.withPassages(terms.sparedSince)]) {
    const { archive, hasPassages, events } = await tasks.run(learningTasks.archive, { session, ...terms });
    store.archives.save(session, archive);
    await inTurns(store, batchesOf(events, EVENTS_PER_TURN), (batch) => store.events.thin(batch), 1);
    store.jobs.add('index', session);
    store.archives.close(session, hasPassages);
  }
}

/** Holds a project's lessons against its checkouts. Where none is at hand, nothing changes. */
export async function inspectProject(runtime: Runtime, project: Project): Promise<void> {
  const { folders } = runtime.store;
  const known = folders.pathsOf(project.id).flatMap((path) => folders.find(path)?.checkout?.root ?? []);
  const roots = unique(known)
    .filter((root) => statOf(join(root, '.git')))
    .slice(0, MAX_CHECKOUTS);
  const actions =
    roots.length > 0 ? await runtime.tasks.run(learningTasks.inspect, { project: project.id, roots }) : [];
  if (actions.length > 0) record(runtime, ...actions);
}

/** Keeps the write-ahead log short. Its file shrinks only with the next write, so one size is checkpointed once. */
export function checkpoints({ home, tasks, servingSince }: Runtime): () => Promise<void> {
  const long = servingSince === undefined ? LONG_LOG_BYTES.inCommand : LONG_LOG_BYTES.inDaemon;
  let doneAtSize = 0;
  return async () => {
    const size = statOf(`${home.database}-wal`)?.size ?? 0;
    if (size < long || size === doneAtSize) return;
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
