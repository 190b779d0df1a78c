import type { Settings } from '../../../core/settings.ts';
import type { Archive } from '../../../store/archives.ts';
import type { Store } from '../../../store/store.ts';
import { thinned } from '../../../store/thinning.ts';
import { loadTrace } from '../../sessions/worker/trace.ts';
import { detectIn } from './extract.ts';

export interface Thinning {
  archive: Archive;
  events: { file: number; id: string; body: string | null }[];
}

/** Plans how an old session gives up its full trace and keeps what was learned from it. */
export function archive(store: Store, { session, settings }: { session: string; settings: Settings }): Thinning {
  const trace = loadTrace(store, session);
  const events = trace.files.flatMap(({ id: file }) =>
    store.events.ofFile(file).flatMap(({ id, form, body }) => {
      if (form !== 'whole' || !body) return [];
      const kept = thinned(JSON.parse(body));
      return { file, id, body: kept ? JSON.stringify(kept) : null };
    }),
  );
  return { archive: detectIn(store, trace, settings), events };
}
