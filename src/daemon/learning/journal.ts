import { type Finding } from '../../core/finding.ts';
import type { Action } from '../../core/journal.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { ruleKey } from '../../language/relations.ts';
import { sourceOfEntry } from '../../store/changes.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { foldsOfFolder, noteLesson } from './changes.ts';

function noteEntry({ store, projects }: Runtime, id: number, action: Action): void {
  if (action.type !== 'findings') {
    noteLesson(store, action.lesson);
    return;
  }
  if (action.folder !== null) projects.notice(action.folder);
  for (const fold of action.folder === null ? [EVERYWHERE] : foldsOfFolder(store, action.folder))
    store.changes.add(fold, { type: 'findings', subject: sourceOfEntry(id) });
}

/** As `record`, for a caller that has more to commit with it, and so begins the transaction itself. */
export function append(runtime: Runtime, actions: Action[]): number[] {
  const { store } = runtime;
  return actions.map((action) => {
    const id = store.journal.append(action, isoNow(runtime));
    noteEntry(runtime, id, action);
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
