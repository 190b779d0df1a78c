import { DAY_MS } from '../../core/time.ts';
import type { Runtime } from '../runtime.ts';
import { inTurns } from '../tasks/turns.ts';
import { learningTasks } from './tasks.ts';

/** History that was only just read stays whole for a day, so that its first audit and reflection see all of it. */
const GRACE_MS = DAY_MS;
const SESSIONS_AT_A_TIME = 50;
const EVENTS_PER_TURN = 300;

/** Thins the traces of some sessions that have grown old. */
export async function archiveOld({ store, tasks, settings, now }: Runtime): Promise<void> {
  for (const session of store.archives.due(settings().traceDays, now() - GRACE_MS, SESSIONS_AT_A_TIME)) {
    const { archive, events } = await tasks.run(learningTasks.archive, { session, settings: settings() });
    store.archives.save(session, archive);
    await inTurns(store, events, ({ file, id, body }) => store.events.thin(file, id, body), EVENTS_PER_TURN);
    store.archives.close(session);
  }
}
