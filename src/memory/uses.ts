import { groupBy, unique } from '../core/collections.ts';
import type { TrialLookup } from '../core/finding.ts';
import type { Draft, PastSession } from './draft.ts';

/** What one later session showed of a lesson whose occasion arose in it. */
export interface Use {
  session: string;
  at: string;
  held: boolean;
}

/** The likelihood ratio of a lesson that holds four times in five, against a coin flip. */
const WEIGHT = { held: 0.8 / 0.5, failed: 0.2 / 0.5 };

export const weightOf = ({ held }: Use): number => (held ? WEIGHT.held : WEIGHT.failed);

/** Gives a draft a use for each session that began after it was learned and tried its remedy. */
export function usesAmong(drafts: Draft[], sessions: PastSession[], lookUp: TrialLookup): (draft: Draft) => Use[] {
  const byId = new Map(sessions.map((session) => [session.id, session]));
  const signatures = drafts.flatMap(({ claim }) => claim?.remedy?.trial ?? []);
  const trials = groupBy(lookUp(unique(signatures)), ({ signature }) => signature);

  return ({ claim, findings }) =>
    (trials.get(claim?.remedy?.trial ?? '') ?? []).flatMap(({ session, worked }) => {
      const { startedAt = '', endedAt = '' } = byId.get(session) ?? {};
      return startedAt > findings[0].evidence.at ? { session, at: endedAt, held: worked } : [];
    });
}
