import type { Settings } from '../../../core/settings.ts';
import { recoveriesIn, sourcesIn } from '../../../detect/passages.ts';
import type { Archive } from '../../../store/archives.ts';
import type { Store } from '../../../store/store.ts';
import { thinned, thinnedPassage } from '../../../store/thinning.ts';
import { loadTrace } from '../../sessions/worker/trace.ts';
import { allTrialsIn, detectIn } from './extract.ts';

export interface Thinning {
  archive: Archive;
  hasPassages: boolean;
  events: { file: number; id: string; body: string | null }[];
}

/**
 * Plans how an old session gives up its full trace and keeps what was learned from it.
 * One that ended at `sparedSince` or later keeps its passages too.
 */
export function archive(
  store: Store,
  { session, settings, sparedSince }: { session: string; settings: Settings; sparedSince: string },
): Thinning {
  const trace = loadTrace(store, session);
  const hasPassages = trace.session.endedAt >= sparedSince;
  const passages = new Set(hasPassages ? sourcesIn(trace.session).map(({ event }) => event.id) : []);
  const events = trace.files.flatMap(({ id: file }) =>
    store.events.ofFile(file).flatMap(({ id, form, body }) => {
      if (form === 'erased' || !body) return [];
      const kept = (passages.has(id) ? thinnedPassage : thinned)(JSON.parse(body));
      return { file, id, body: kept ? JSON.stringify(kept) : null };
    }),
  );
  const recoveries = { ...store.archives.of(session)?.recoveries };
  for (const { error, recovery } of recoveriesIn(trace.whole)) recoveries[error] = JSON.parse(recovery);
  const learned = { ...detectIn(store, trace, settings), trials: allTrialsIn(store, trace), recoveries };
  return { archive: learned, hasPassages, events };
}
