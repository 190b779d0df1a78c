import { type Finding } from '../../core/finding.ts';
import type { Action } from '../../core/journal.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { ruleKey } from '../../language/relations.ts';
import { isoNow, type Runtime } from '../runtime.ts';

function foldsTouchedBy({ store, projects }: Runtime, action: Action): string[] {
  if (action.type !== 'findings') return [store.lessons.placeOf(action.lesson)?.fold ?? EVERYWHERE];
  if (action.folder === null) return [EVERYWHERE];
  projects.notice(action.folder);
  return [EVERYWHERE, store.folders.find(action.folder)?.project ?? EVERYWHERE];
}

/** As `record`, for a caller that has more to commit with it, and so begins the transaction itself. */
export function append(runtime: Runtime, actions: Action[]): number[] {
  const { store } = runtime;
  return actions.map((action) => {
    const id = store.journal.append(action, isoNow(runtime));
    for (const fold of foldsTouchedBy(runtime, action)) store.jobs.add('fold', fold);
    return id;
  });
}

/** Appends to the journal, and has the lessons follow. Call it within `learner.change`. Returns the entries' ids. */
export function record(runtime: Runtime, ...actions: Action[]): number[] {
  return runtime.store.durably(() => append(runtime, actions));
}

/** A rule that comes from no session: it was added, proposed, or read from a file. With no `folder` it is global. */
export function sessionlessRule(folder: string | null, text: string, at: string): Omit<Finding, 'id' | 'origin'> {
  return {
    key: ruleKey(text),
    scope: folder === null ? 'global' : 'project',
    text,
    trusted: true,
    confidence: 1,
    detail: { kind: 'semantic', category: 'rule' },
    evidence: { session: null, uuid: null, at, quote: text },
    events: [],
  };
}
