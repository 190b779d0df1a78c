import type { Retention } from '../../core/api/daemon.ts';
import { DAY_MS, END_OF_TIME } from '../../core/time.ts';
import type { Runtime } from '../runtime.ts';

/** For how long passages are kept. */
export function retentionOf({ store, settings }: Runtime): Retention {
  return settings().historyDays ?? (store.meta.get('historyEndsWithTrace') ? 'with-trace' : 'forever');
}

/** A session that ended before this time has no passages. */
export function searchableSince(runtime: Runtime): string {
  const days = retentionOf(runtime);
  if (typeof days !== 'number') return '';
  return days === 0 ? END_OF_TIME : new Date(Math.max(0, runtime.now() - days * DAY_MS)).toISOString();
}

/** A session that ended at this time or later keeps its passages when its trace is thinned. */
export const sparedSince = (runtime: Runtime): string =>
  retentionOf(runtime) === 'with-trace' ? END_OF_TIME : searchableSince(runtime);
