import { groupBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { Entry, EntryOf } from '../core/journal.ts';
import type { Draft, Use } from './draft.ts';

/** Something that happened to a lesson. */
export type Happening = { at: string } & (
  | { type: 'evidence'; findings: [Finding, ...Finding[]]; overLimit: boolean }
  | { type: 'use'; use: Use }
  | { type: 'entry'; entry: EntryOf<'edit' | 'inspection' | 'withdrawal' | 'split' | 'hold'>; undoneAt?: string }
  | { type: 'disproof' }
  | { type: 'reversal'; by: number }
  | { type: 'retraction'; session: string; heard?: true }
  | { type: 'dismissal'; entry: EntryOf<'dismissal'>; undoneAt?: string }
  | { type: 'proposal'; entry: EntryOf<'proposal'> }
  | { type: 'match' }
);

/** A session counts once as evidence. What came from no session counts each time. */
export const occasionOf = ({ id, evidence }: Finding): string => evidence.session ?? id;

/** The session against whose share of rules a draft counts, if any. */
export const limitedBy = ({ trusted, detail, findings }: Draft): string | null =>
  trusted && detail.kind === 'semantic' ? findings[0].evidence.session : null;

/** The rules that wait as candidates because their session had already activated its share. */
export function overTheLimit(drafts: Draft[], rulesPerSession: number): Set<Draft> {
  const bySession = groupBy(drafts, limitedBy);
  bySession.delete(null);
  return new Set([...bySession.values()].flatMap((learned) => learned.slice(rulesPerSession)));
}

export function evidenceHappenings(draft: Draft, overLimit: boolean): Happening[] {
  const first = occasionOf(draft.findings[0]);
  // A rule that is said again after its reversal must count again, even within one session.
  const isRestatable = draft.detail.kind === 'semantic';
  const sightings = groupBy(draft.findings, (finding) =>
    isRestatable || finding.origin === 'model' ? finding.id : occasionOf(finding),
  );
  return [...sightings.values()].map((findings) => ({
    type: 'evidence',
    at: findings[0].evidence.at,
    findings,
    overLimit: overLimit && occasionOf(findings[0]) === first,
  }));
}

/** When each entry was undone. */
export function undoneIn(journal: Entry[]): Map<number, string> {
  return new Map(journal.flatMap((entry) => (entry.type === 'undo' ? [[entry.entry, entry.at]] : [])));
}

/** A retraction counts from when the user spoke, however much later the model read it. */
export function retractionHappenings(entries: Entry[]): Happening[] {
  return entries.flatMap((entry) =>
    entry.type === 'retraction'
      ? { type: 'retraction', at: entry.saidAt, session: entry.session, heard: entry.heard }
      : [],
  );
}

export function proposalHappenings(entries: Entry[], learnedAt: string): Happening[] {
  return entries.flatMap((entry) =>
    entry.type === 'proposal' ? { type: 'proposal', at: entry.at > learnedAt ? entry.at : learnedAt, entry } : [],
  );
}

export function entryHappenings(entries: Entry[], undone: Map<number, string>, learnedAt: string): Happening[] {
  return entries
    .filter(
      (entry) =>
        entry.type === 'edit' ||
        entry.type === 'inspection' ||
        entry.type === 'withdrawal' ||
        entry.type === 'split' ||
        entry.type === 'hold',
    )
    .sort((a, b) => a.id - b.id)
    .map((entry) => ({
      type: 'entry',
      // A transcript from a machine whose clock runs ahead must not come after what the user did about it.
      at: entry.at > learnedAt ? entry.at : learnedAt,
      entry,
      undoneAt: undone.get(entry.id),
    }));
}
