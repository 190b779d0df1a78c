import type { Trials } from '../core/finding.ts';
import type { Draft, PastSession } from './draft.ts';

/** What one later session showed of a lesson whose occasion arose in it. */
export interface Verdict {
  session: string;
  at: string;
  held: boolean;
  /** What the lesson says fails has worked. */
  contradicted?: boolean;
}

export type TrialLookup = (signature: string) => { session: string; outcome: Trials[string] }[];

/** The likelihood ratio of a lesson that holds four times in five, against a coin flip. */
const WEIGHT = { held: 0.8 / 0.5, failed: 0.2 / 0.5 };

export const weightOf = ({ held }: Verdict): number => (held ? WEIGHT.held : WEIGHT.failed);

/** At most one verdict for each session that began after the lesson was learned. A failure outweighs a success. */
export function verdictsOn(draft: Draft, sessions: Map<string, PastSession>, tried: TrialLookup): Verdict[] {
  const held = new Map<string, boolean>();
  for (const { session, outcome } of draft.expects?.works.flatMap(tried) ?? []) {
    held.set(session, outcome === 'worked' && held.get(session) !== false);
  }
  const contradictions = draft.expects?.fails.flatMap(tried).filter(({ outcome }) => outcome === 'worked') ?? [];
  const contradicted = new Set(contradictions.map(({ session }) => session));
  for (const session of contradicted) held.set(session, false);
  const learnedAt = draft.findings[0].evidence.at;
  return [...held].flatMap(([id, didHold]) => {
    const session = sessions.get(id);
    return session && session.startedAt > learnedAt
      ? { session: id, at: session.endedAt, held: didHold, contradicted: contradicted.has(id) }
      : [];
  });
}
