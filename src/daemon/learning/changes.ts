/** Notes what the folds have yet to take in, in the transaction that changes it. */
import type { Scope } from '../../core/lesson.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { NAMES, offers } from '../../core/ties.ts';
import { codeOfTie } from '../../store/pieces.ts';
import type { SessionPlace, SessionRecord } from '../../store/sessions.ts';
import type { Store } from '../../store/store.ts';
import type { Runtime } from '../runtime.ts';

/** What brings no finding can only age or judge lessons, which may wait for the next rescan. */
export const UNHURRIED_MS = 20_000;
/** That a session has gone on moves only times and scores, and scoring reads its whole trace. */
const PROGRESS_MS = 600_000;

/** How a session differs from what was stored of it. */
export interface SessionChange {
  /** Undefined for a new one. */
  before: SessionPlace | undefined;
  findings: Record<Scope, boolean>;
  /** The signatures of the trials that differ. */
  trials: string[];
  /** The person took back a message from which a model had drawn rules. */
  losesRules: boolean;
}

/** Has whatever seeks a name folded again. */
function noteName(store: Store, fold: string, name: string, dueAt = 0): void {
  const tie = codeOfTie(fold, offers(name));
  if (store.pieces.isMet(tie)) store.changes.add(fold, { type: 'tie', subject: String(tie) }, dueAt);
}

export function noteLesson(store: Store, id: number): void {
  const fold = store.lessons.placeOf(store.lessons.standingIdOf(id))?.fold;
  if (fold !== undefined) noteName(store, fold, NAMES.lesson(id));
}

/** None while it is excluded, or has yet to be given a project, which makes up for that. */
export function foldsOfFolder(store: Store, folder: string): string[] {
  const project = store.folders.find(folder)?.project ?? null;
  return project === null ? [] : [project, EVERYWHERE];
}

export function noteSession({ store, now }: Runtime, record: SessionRecord, change: SessionChange): void {
  const { before, findings, trials, losesRules } = change;
  const foldsOf = (folder: string): string[] => foldsOfFolder(store, folder);
  const hasMoved =
    before &&
    (before.folder !== record.folder || before.startedAt !== record.startedAt || before.headless !== record.headless);
  if (hasMoved || losesRules) {
    for (const fold of [record.folder, before?.folder ?? []].flat().flatMap(foldsOf)) store.jobs.add('fold', fold);
    return;
  }

  const subject = record.id;
  for (const fold of foldsOf(record.folder)) {
    if (findings[fold === EVERYWHERE ? 'global' : 'project']) store.changes.add(fold, { type: 'findings', subject });
    if (!before) store.changes.add(fold, { type: 'arrival', subject }, now() + UNHURRIED_MS);
    else {
      store.changes.add(fold, { type: 'progress', subject }, now() + PROGRESS_MS);
      for (const signature of trials) noteName(store, fold, NAMES.trial(signature), now() + UNHURRIED_MS);
    }
    if (store.lifetimes.isComplete(subject)) store.changes.hasten(fold, subject);
  }
}
