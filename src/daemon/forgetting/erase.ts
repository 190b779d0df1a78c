import { unique } from '../../core/collections.ts';
import type { Action } from '../../core/journal.ts';
import type { LegacyRow } from '../../store/legacies.ts';
import type { Store } from '../../store/store.ts';

/** Changes to the truth, as plain data, so that the same ones are made first in a copy and then in the database. */
export interface Edits {
  /** New bodies, by id. Null leaves none. */
  events?: [id: string, body: string | null][];
  archives?: [session: string, body: string][];
  entries?: [id: number, body: string | null][];
  legacies?: [lesson: number, row: LegacyRow | null][];
  tombstones?: [session: string, seal: string, until: string][];
  actions?: Action[];
  /** By their ids, those of which nothing is to be left. */
  findings?: string[];
  sessions?: string[];
  lessons?: number[];
}

/** Returns the sessions that the detectors must read again. */
export function erase(store: Store, edits: Edits, at: string): string[] {
  const { erasure } = store;
  const { events = [], archives = [], entries = [], legacies = [], tombstones = [], actions = [] } = edits;
  const { findings = [], sessions = [], lessons = [] } = edits;

  const holders = store.events.erase(new Map(events));
  for (const [session, body] of archives) erasure.replaceArchive(session, body);
  for (const [id, body] of entries) erasure.replaceEntry(id, body);
  for (const [id, row] of legacies) {
    if (row) store.legacies.save(row);
    else store.legacies.remove(id);
  }
  for (const [session, seal, until] of tombstones) erasure.bury(session, seal, until);
  for (const action of actions) store.journal.append(action, at);
  for (const id of findings) erasure.dropFinding(id);
  for (const session of sessions) erasure.dropSession(session);
  for (const id of lessons) {
    erasure.dropLesson(id);
    store.lessons.remove(id);
    store.search.removeLesson(id);
  }
  return unique([...holders, ...[...archives, ...tombstones].map(([session]) => session), ...sessions]);
}
