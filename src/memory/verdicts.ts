import { groupBy, unique } from '../core/collections.ts';
import type { Trials } from '../core/finding.ts';
import { compareText } from '../core/text.ts';
import type { Draft, PastSession } from './draft.ts';

/** What one later session showed of a lesson whose occasion arose in it. */
export interface Verdict {
  session: string;
  at: string;
  held: boolean;
  /** What the lesson says fails has worked. */
  contradicted?: boolean;
}

export interface Trial {
  signature: string;
  session: string;
  outcome: Trials[string];
}

export type TrialLookup = (signatures: string[]) => Trial[];

/** The likelihood ratio of a lesson that holds four times in five, against a coin flip. */
const WEIGHT = { held: 0.8 / 0.5, failed: 0.2 / 0.5 };

export const weightOf = ({ held }: Verdict): number => (held ? WEIGHT.held : WEIGHT.failed);

/** Gives a draft at most one verdict for each session that began after it was learned. A failure outweighs a success. */
export function judgeOf(drafts: Draft[], sessions: PastSession[], lookUp: TrialLookup): (draft: Draft) => Verdict[] {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const signatures = drafts.flatMap(({ expects }) => (expects ? [...expects.works, ...expects.fails] : []));
  const trials = groupBy(lookUp(unique(signatures)), ({ signature }) => signature);

  return ({ expects, findings }) => {
    if (!expects) return [];
    const verdicts = new Map<string, Verdict>();
    function note(id: string, held: boolean, contradicted: boolean): void {
      const session = byId.get(id);
      if (!session || session.startedAt <= findings[0].evidence.at) return;
      if (!held || !verdicts.has(id)) verdicts.set(id, { session: id, at: session.endedAt, held, contradicted });
    }
    for (const signature of expects.works)
      for (const { session, outcome } of trials.get(signature) ?? []) note(session, outcome === 'worked', false);
    for (const signature of expects.fails)
      for (const { session, outcome } of trials.get(signature) ?? [])
        if (outcome === 'worked') note(session, false, true);
    return [...verdicts.values()].sort((a, b) => compareText(a.session, b.session));
  };
}
