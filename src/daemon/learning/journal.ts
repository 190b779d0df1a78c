import type { Action } from '../../core/journal.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { isoNow, type Runtime } from '../runtime.ts';

function foldsTouchedBy({ store, projects }: Runtime, action: Action): string[] {
  if (action.type !== 'findings') return [store.lessons.placeOf(action.lesson)?.fold ?? EVERYWHERE];
  if (action.folder === null) return [EVERYWHERE];
  projects.notice(action.folder);
  return [EVERYWHERE, store.folders.find(action.folder)?.project ?? EVERYWHERE];
}

/** Appends to the journal, and has the lessons follow. Call it within `learner.change`. */
export function record(runtime: Runtime, ...actions: Action[]): void {
  const { store } = runtime;
  store.durably(() => {
    for (const action of actions) {
      store.journal.append(action, isoNow(runtime));
      for (const fold of foldsTouchedBy(runtime, action)) store.jobs.add('fold', fold);
    }
  });
}
