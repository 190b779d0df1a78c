import type { Runtime } from '../runtime.ts';
import { inTurns } from '../tasks/turns.ts';
import { retentionOf, searchableSince } from './retention.ts';
import { failJob } from './retry.ts';
import { learningTasks } from './tasks.ts';

const BATCH_SESSIONS = 8;

/** Brings the passages of a few sessions up to date. The jobs end last, so a crash only leaves less to do. */
export async function indexSome(runtime: Runtime, dueBy: number): Promise<void> {
  const { store, tasks } = runtime;
  const jobs = store.jobs.due('index', dueBy, BATCH_SESSIONS);
  if (jobs.length === 0) return;
  const { removed, added, errors } = await tasks.run(learningTasks.planIndex, {
    sessions: jobs.map(({ subject }) => subject),
    since: searchableSince(runtime),
    outlivesTrace: retentionOf(runtime) !== 'with-trace',
  });
  await inTurns(store, removed, (id) => store.passages.remove(id));
  await inTurns(store, added, (passage) => store.passages.add(passage));
  await inTurns(store, jobs, (job) => {
    const error = errors.get(job.subject);
    if (error === undefined) store.jobs.finish('index', job.subject);
    else failJob(runtime, job, error);
  });
}

/** Drops the passages that have grown too old to keep. */
export async function expirePassages(runtime: Runtime): Promise<void> {
  const { store } = runtime;
  const expired = store.passages.endedBefore(searchableSince(runtime));
  await inTurns(store, expired, (id) => store.passages.remove(id));
}
