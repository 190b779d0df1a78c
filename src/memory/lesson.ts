import { ENFORCED } from '../core/check.ts';
import { byFrequency, lastOf, unique, uniqueBy } from '../core/collections.ts';
import { domainOf } from '../core/domain.ts';
import type { Finding } from '../core/finding.ts';
import type { Action, Edit } from '../core/journal.ts';
import {
  type BySession,
  type Card,
  type Detail,
  type Facts,
  type Kind,
  type Lesson,
  MAX_LESSON_CHARS,
} from '../core/lesson.ts';
import { clip, oneLine } from '../core/text.ts';
import { codeSpansIn } from '../detect/grounds.ts';
import type { Draft } from './draft.ts';
import { guardOf } from './guards.ts';
import { occasionOf } from './happenings.ts';
import type { Standing } from './lifecycle.ts';
import { type Ranking, type Weighing, weighed } from './ranks.ts';
import type { Timeline } from './reversals.ts';

export interface FoldedLesson {
  lesson: Lesson;
  card: Card;
  bySession: BySession;
  undo: Action | null;
  /** The days in which its confidence halves, or null if it does not. */
  halfLife: number | null;
  /** Null when its rank does not fall as sessions pass. */
  ranking: Ranking | null;
  firstFinding: Finding;
}

const MAX_LISTED = 12;
export const PINNED_RANK = 100;
const KEPT_RANKS: Partial<Record<Kind, number>> = { semantic: 1, gotcha: 0.1 };
const VERIFIED_CONFIDENCE = 0.9;

function confidenceOf(draft: Draft, { edits, verified, failuresInARow }: Standing): number {
  const vouched =
    edits.status === 'active' || verified ? Math.max(VERIFIED_CONFIDENCE, draft.confidence) : draft.confidence;
  const doubts = draft.origin === 'user' ? 0 : failuresInARow;
  return edits.pinned ? vouched : vouched * 0.5 ** doubts;
}

/** A rule that the person has also said is for every agent, and not only for those that load its file. */
const onlySourceOf = ({ origin, findings }: Draft): string | undefined =>
  origin === 'user' ? undefined : findings[0].source;

function weighingOf(draft: Draft, { edits, failuresInARow }: Standing): Weighing {
  const { detail, leastRank: least = 0 } = draft;
  if (onlySourceOf(draft)) return { least, bonus: 0, factor: 0 };
  if (edits.pinned) return { least, bonus: PINNED_RANK, factor: 1 };
  const kept = edits.status === 'active' ? (KEPT_RANKS[detail.kind] ?? 0) : 0;
  return { least: Math.max(least, kept), bonus: 0, factor: detail.kind === 'semantic' ? 1 : 0.5 ** failuresInARow };
}

/** The failures that it answers. What the user approved, reworded or pinned is theirs to have told. */
function keysOf({ keys = [], approvedKeys = [] }: Draft, { edits, isMisfit }: Standing): string[] {
  if (isMisfit) return [];
  return edits.approved || edits.pinned || edits.text !== undefined ? unique([...keys, ...approvedKeys]) : keys;
}

/** The user's wording stands for the whole pitfall: the remedy that they wrote over must not be told beside it. */
function editedDetail(detail: Detail, { text, approved }: Edit): Detail {
  if (detail.kind !== 'gotcha' || (text === undefined && !approved)) return detail;
  const { heldBack, ...rest } = detail;
  return text === undefined
    ? { ...rest, solution: heldBack || rest.solution }
    : { ...rest, issue: text, solution: text };
}

/** A rule in somebody's own sentence has no facts behind it but the commands that it quotes. The user's always holds. */
function factsOf({ detail, origin, facts }: Draft, { text: rewording }: Edit, text: string): Facts | undefined {
  if (detail.kind !== 'semantic' || origin === 'user' || (facts && rewording === undefined)) return facts;
  return { needs: codeSpansIn(text) };
}

function callsIn(findings: Finding[]): BySession['calls'] {
  const calls: BySession['calls'] = {};
  for (const { detail, evidence } of findings) {
    const { session } = evidence;
    if (detail.kind === 'gotcha' && session) calls[session] = (calls[session] ?? 0) + detail.cost;
  }
  return calls;
}

/** Conflicts are left for the fold, and links and decay for whoever reads it. */
export function lessonOf(timeline: Timeline, standing: Standing, halfLifeDays: number): FoldedLesson {
  const { id, aliases, draft } = timeline;
  const { findings } = draft;
  const { status, edits, verified, uses, successes, history, undo, isMisfit } = standing;
  const commonest = (listOf: (finding: Finding) => string[] | undefined): string[] =>
    (findings.length === 1
      ? unique(listOf(findings[0]) ?? [])
      : byFrequency(findings.flatMap((finding) => listOf(finding) ?? []))
    ).slice(0, MAX_LISTED);

  const line = (edits.approved ? draft.approvedText : undefined) ?? draft.text;
  const explanation = edits.text === undefined ? draft.claim?.explained?.why : undefined;
  // To pin a pitfall is to keep its explanation, which is then told wherever its line is.
  const keptLine = edits.pinned && explanation ? `${line} ${explanation}` : line;
  const text = clip(oneLine(edits.text ?? keptLine), MAX_LESSON_CHARS);
  const evidence = uniqueBy(findings, occasionOf).map((finding) => finding.evidence);
  const lastEvidence = lastOf(findings).evidence;
  const [files, commands] = [commonest((finding) => finding.files), commonest((finding) => finding.commands)];

  const weighing = weighingOf(draft, standing);
  const guard = guardOf(timeline, edits);
  const enforced = guard?.mode === 'watch' ? undefined : guard;

  const { origin } = draft;
  const { kind } = draft.detail;
  const scope = edits.scope ?? draft.scope;
  const pinned = edits.pinned ?? false;
  const frequency = Math.max(1, evidence.filter(({ session }) => session !== null).length);
  // Spelled out, because spreading shared fields into these two doubles the time of a large fold.
  const lesson: Lesson = {
    id,
    kind,
    origin,
    status,
    scope,
    text,
    frequency,
    pinned,
    aliases,
    project: null,
    detail: editedDetail(draft.detail, edits),
    snippet: findings.findLast(({ snippet }) => snippet)?.snippet,
    evidence,
    confidence: confidenceOf(draft, standing),
    verified,
    uses,
    successes,
    tags: commonest((finding) => finding.tags),
    domain: domainOf({ files, commands, text }),
    files,
    commands,
    links: [],
    conflicts: [],
    source: findings[0].source,
    agent: draft.agent,
    guard,
    firstSeen: findings[0].evidence.at,
    lastSeen: lastEvidence.at,
    history,
  };
  const card: Card = {
    id,
    kind,
    origin,
    status,
    scope,
    text,
    frequency,
    pinned,
    rank: weighed(draft.rank, weighing),
    guard: enforced,
    keys: enforced ? [ENFORCED] : keysOf(draft, standing),
    claim: draft.claim && {
      key: lastOf(findings).key,
      cause: draft.claim.cause,
      change: draft.claim.remedy?.change,
      system: draft.claim.system,
    },
    facts: factsOf(draft, edits, text),
    explanation: pinned ? undefined : explanation,
    cues: isMisfit ? [] : (draft.cues ?? commonest((finding) => finding.cues)),
    lastSession: lastEvidence.session,
    byModel: findings.some((finding) => finding.heard || finding.origin === 'model') || undefined,
    source: onlySourceOf(draft),
    agent: draft.agent,
  };
  return {
    lesson,
    card,
    bySession: { calls: callsIn(findings), held: standing.held },
    undo,
    halfLife: pinned ? null : halfLifeDays,
    ranking: draft.prospect ? { ...weighing, prospect: draft.prospect } : null,
    firstFinding: findings[0],
  };
}
