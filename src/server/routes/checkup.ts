import type { checkupEndpoints } from '../../core/api/checkup.ts';
import { healthTasks } from '../../daemon/health/tasks.ts';
import { changedTranscripts } from '../../daemon/learning/scan.ts';
import { markSuspect } from '../../store/damage.ts';
import type { Handlers } from '../handlers.ts';

/** Longer than the wait for the rescan that finds what the watcher missed. */
const OVERDUE_MS = 3 * 60_000;

export const checkupHandlers: Handlers<typeof checkupEndpoints> = {
  'GET /v1/checkup': async ({ home, store, faults, tasks, now }) => {
    const changed = await changedTranscripts(home.projects, store.files, faults);
    const unread = changed.filter(({ modifiedAt }) => modifiedAt < now() - OVERDUE_MS).length;
    const found = await tasks.run(healthTasks.checkup, home.database);
    if (!found.isSound) markSuspect(home.database);
    return { unread, ...found };
  },
};
