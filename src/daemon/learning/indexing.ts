import { batchesOf } from '../../core/collections.ts';
import type { Job } from '../../store/jobs.ts';
import type { Runtime } from '../runtime.ts';
import { inLanes, inTurns } from '../tasks/turns.ts';
import { retentionOf, searchableSince } from './retention.ts';
import { failJob } from './retry.ts';
import { learningTasks } from './tasks.ts';

const BATCH_SESSIONS = 8;
/** How much is indexed before other work gets its turn, and how much is stored in one transaction. */
const BESIDE_HOOKS = { sessions: BATCH_SESSIONS, passages: 50 };
const IN_COMMAND = { sessions: 512, passages: 2000 };

/** The jobs end last, so a crash only leaves less to do. */
async function indexBatch(runtime: Runtime, jobs: Job[], passagesPerTurn: number): Promise<void> {
  const { store, tasks } = runtime;
  const { removed, added, errors } = await tasks.run(learningTasks.planIndex, {
    sessions: jobs.map(({ subject }) => subject),
    since: searchableSince(runtime),
    outlivesTrace: retentionOf(runtime) !== 'with-trace',
  });
  await inTurns(store, removed, (id) => store.passages.remove(id));
  await inTurns(store, batchesOf(added, passagesPerTurn), (passages) => store.passages.add(passages), 1);
  await inTurns(store, jobs, (job) => {
    const error = errors.get(job.subject);
    if (error === undefined) store.jobs.finish('index', job.subject);
    else failJob(runtime, job, error);
  });
}

/** Brings the passages of some sessions up to date. */
export async function indexSome(runtime: Runtime, dueBy: number): Promise<void> {
  const { store, tasks, servingSince } = runtime;
  const { sessions, passages } = servingSince === undefined ? IN_COMMAND : BESIDE_HOOKS;
  const batches = batchesOf(store.jobs.due('index', dueBy, sessions), BATCH_SESSIONS);
  await inLanes(tasks.lanes, batches, (jobs) => indexBatch(runtime, jobs, passages));
}

/** Drops the passages that have grown too old to keep. */
export async function expirePassages(runtime: Runtime): Promise<void> {
  const { store } = runtime;
  const expired = store.passages.endedBefore(searchableSince(runtime));
  await inTurns(store, expired, (id) => store.passages.remove(id));
}
