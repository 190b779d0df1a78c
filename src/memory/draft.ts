import type { AgentName } from '../core/agents.ts';
import { groupBy, lastOf, unique } from '../core/collections.ts';
import type { Finding, TrialLookup } from '../core/finding.ts';
import type { Claim } from '../core/kinds/claim.ts';
import type { Detail, Facts, Origin, Scope } from '../core/lesson.ts';
import type { Prospect } from './ranks.ts';

/** The findings about one thing, merged: a lesson before it has an id, a status or a past. */
export interface Draft<Of extends Detail = Detail> {
  /** Oldest first. A finding belongs to at most one draft. */
  findings: [Finding, ...Finding[]];
  origin: Origin;
  scope: Scope;
  /** One self-contained line, without its tag or count of sessions, which are added when it is told. */
  text: string;
  /** The line with its held-back remedy, which replaces `text` once the user approves it. */
  approvedText?: string;
  /** Active without review. Otherwise it is a candidate. */
  trusted: boolean;
  confidence: number;
  detail: Of;
  facts?: Facts;
  /** The share of sessions that it is expected to help, weighted by how much. Zero keeps it out of the briefing. */
  rank: number;
  /** What `rank` was worked out from, if it falls as sessions pass. */
  prospect?: Prospect;
  /** The rank that an earlier version gave it, which it keeps at the least. */
  leastRank?: number;
  /** In place of its findings' cues. */
  cues?: string[];
  /** The failures that it answers. */
  keys?: string[];
  /** The failures that it answers once the user has approved its remedy, reworded it or pinned it. */
  approvedKeys?: string[];
  /** The only agent that it holds for. */
  agent?: AgentName;
  /** For a pitfall: the claim that `text` was rendered from. */
  claim?: Claim;
  /** The times at which later calls had disproved it. */
  disprovedAt?: string[];
}

/** Two drafts that cannot both be right. When that is `clear` the later one wins; otherwise the user decides. */
export interface Conflict {
  between: [Draft, Draft];
  clear: boolean;
}

export interface PastSession {
  id: string;
  agent: AgentName;
  startedAt: string;
  endedAt: string;
  headless: boolean;
}

/** The agent that ran a session. Undefined for what was added or imported outside one. */
export type AgentLookup = (session: string | null) => AgentName | undefined;

export function agentsOf(sessions: PastSession[]): AgentLookup {
  const agents = new Map<string | null, AgentName>(sessions.map(({ id, agent }) => [id, agent]));
  return (session) => agents.get(session);
}

/** Merges the findings of one kind, given oldest first, in the light of the sessions so far, also oldest first. */
export type Consolidator<Of extends Detail> = (
  findings: Finding<Of>[],
  sessions: PastSession[],
  trials: TrialLookup,
  /** Whether a finding belongs to a lesson that the user has edited. */
  isSteered: (finding: Finding) => boolean,
) => Draft<Of>[];

/** A draft in the words of its latest trusted finding, which stays out of the briefing. */
export function draftOfLatest<Of extends Detail>(findings: [Finding<Of>, ...Finding<Of>[]]): Draft<Of> {
  const { origin, scope, text, trusted, confidence, detail, facts } =
    findings.findLast((finding) => finding.trusted) ?? lastOf(findings);
  return { findings, origin, scope, text, trusted, confidence, detail, facts, rank: 0 };
}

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

  return ({ claim, findings, agent }) =>
    (trials.get(claim?.remedy?.trial ?? '') ?? []).flatMap(({ session, worked }) => {
      const { startedAt = '', endedAt = '', agent: triedBy } = byId.get(session) ?? {};
      if (agent && agent !== triedBy) return [];
      return startedAt > findings[0].evidence.at ? { session, at: endedAt, held: worked } : [];
    });
}
