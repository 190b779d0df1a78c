import { actionOfTool } from '../agents/index.ts';
import type { AgentName } from '../core/agents.ts';
import { groupBy, lastOf, sumOf, unique } from '../core/collections.ts';
import type { Finding, TrialLookup } from '../core/finding.ts';
import { type Claim, type ClaimedGotcha, Gotcha, pitfallLine } from '../core/kinds/claim.ts';
import { MAX_LESSON_CHARS } from '../core/lesson.ts';
import { remembering } from '../core/remembering.ts';
import { clip } from '../core/text.ts';
import { NAMES, seeks, shares, type Tie } from '../core/ties.ts';
import { cuesOf, pathsOf, wordsOf } from '../detect/pitfalls/words.ts';
import { agentsOf, type Consolidator, type Draft, draftOfLatest } from './draft.ts';
import { type Claimed, claimIn, LaterCalls, signaturesOf } from './later-calls.ts';
import { isAboutAgent } from './ownership.ts';
import { type Proof, proofOf, type RemedyChooser, remedyChooser, sessionsOf, showsCure } from './pitfall-proof.ts';
import { type Ranker, rankerOver } from './ranks.ts';

/** The share of each kind that came back in a later session, in the public histories. `bench/odds.js` counts them. */
const ODDS = {
  'stray shell': 0.9,
  quirk: 0.7,
  'wrong surroundings': 0.5,
  'guessed name': 0.6,
  'ignored path': 0.7,
  'top-level file': 0.5,
  'missing argument': 0.3,
  'missing program': 0.2,
  other: 0.15,
};

/** A pitfall that has not come back yet is in the briefing only if its kind is this likely to. */
const LIKELY = 0.2;

export function kindOf({ cause, remedy }: Pick<Claim, 'cause' | 'remedy'>): keyof typeof ODDS {
  const change = remedy?.change;
  if (cause.type === 'stray') return 'stray shell';
  if (cause.type === 'quirk') return 'quirk';
  if (cause.type === 'ignored') return 'ignored path';
  if (cause.type === 'name' && ['skill', 'delegate'].includes(actionOfTool(cause.command))) return 'guessed name';
  if (cause.type === 'repository' && cause.folder === '.') return 'wrong surroundings';
  if (cause.type === 'path')
    return change?.type === 'replacement' && /^[^/]*\.\w+$/.test(cause.path) ? 'top-level file' : 'other';
  if (change && /^(?:launcher|unwrapped|folder|variables|sandbox|timeout|background)$/.test(change.type))
    return 'wrong surroundings';
  if (change?.type === 'lookup' || (change?.type === 'replacement' && change.lookup)) return 'guessed name';
  if (change?.type === 'arguments' && change.added !== '') return 'missing argument';
  return cause.type === 'program' ? 'missing program' : 'other';
}

/** A remedy that is held back is not in the line, so it is no reason to tell the line. */
const oddsOf = (claim: Claim): number => ODDS[kindOf(showsCure(claim) ? claim : { cause: claim.cause })];

/** The odds of a pitfall that a model or an import vouches for. */
const REPORTED_ODDS = 0.4;
/** A warning with no way round saves less. */
const UNSOLVED_SHARE = 0.6;

const isClaimed = (finding: Finding<ClaimedGotcha>): finding is Claimed => finding.detail.claim !== undefined;

function linesOf({ issue, solution, heldBack }: Gotcha): Pick<Draft, 'text' | 'approvedText'> {
  return {
    text: clip(pitfallLine(issue, solution), MAX_LESSON_CHARS),
    approvedText: heldBack && clip(pitfallLine(issue, heldBack), MAX_LESSON_CHARS),
  };
}

const isExpectedFrom = ({ claim, standing, isProved }: Proof): boolean =>
  isProved && (claim.explained?.isAvoidable ?? (sessionsOf(standing).length > 1 || oddsOf(claim) >= LIKELY));

/** It can be told somewhere, or could until its remedy failed. */
function isLesson(group: Claimed[], proof: Proof, later: LaterCalls): boolean {
  const { claim, isProved, answers } = proof;
  const hasReturned = sessionsOf(group).length > 1;
  const awaitsApproval = claim.remedy?.risky === true && (isProved || hasReturned);
  const lostRemedy = (each: Claim): boolean =>
    each.remedy !== undefined && !each.remedy.doubtful && !later.remedyOf(each);
  return (
    isExpectedFrom(proof) ||
    (claim.cause.type !== 'error' && hasReturned) ||
    awaitsApproval ||
    answers.length > 0 ||
    group.map(claimIn).some(lostRemedy)
  );
}

/** What pitfalls are judged by: all sessions, or those of the one agent that they are about. */
interface Hindsight {
  agent?: AgentName;
  later: LaterCalls;
  choose: RemedyChooser;
}

function hindsightOf(claimed: Claimed[], trials: TrialLookup): Hindsight {
  const later = new LaterCalls(claimed, trials);
  return { later, choose: remedyChooser(claimed, later) };
}

function draftOf(
  group: [Claimed, ...Claimed[]],
  proof: Proof,
  { agent, later }: Hindsight,
  rankOf: Ranker,
): Draft<Gotcha> {
  const { shownBy, claim, standing, isStubborn, hasPassed, answers } = proof;
  const met = sessionsOf(standing);
  const kin = standing.toReversed().map((finding) => claimIn(finding).cause);
  const words = wordsOf([claim.cause, ...kin], claim.remedy, { agent, isStubborn });
  const cost = sumOf(group, ({ detail }) => detail.cost);
  const detail = {
    kind: 'gotcha',
    ...words,
    cause: shownBy.detail.cause,
    explanation: claim.explained?.why,
    cost,
  } as const;
  const odds = claim.explained ? REPORTED_ODDS : oddsOf(claim);
  const saving = claim.remedy || detail.solution ? 1 : UNSOLVED_SHARE;
  const prospect =
    isExpectedFrom(proof) && !hasPassed ? ({ of: 'pitfall', met, odds, saving, agent } as const) : undefined;
  return {
    findings: group,
    origin: 'observed',
    scope: lastOf(group).scope,
    ...linesOf(detail),
    trusted: true,
    confidence: 1 - (detail.solution ? 0.3 : 0.5) / met.length,
    detail,
    facts: { paths: pathsOf([claim.cause, ...kin], claim.remedy) },
    rank: prospect ? rankOf(prospect) : 0,
    prospect,
    keys: answers,
    approvedKeys: claim.answers,
    cues: hasPassed ? [] : cuesOf(claim.cause),
    agent,
    claim,
    disprovedAt: later.disproofsOf(group),
  };
}

function reportedDraftOf(group: [Finding<Gotcha>, ...Finding<Gotcha>[]], rankOf: Ranker): Draft<Gotcha> {
  const draft = draftOfLatest(group);
  const detail = Gotcha.parse(draft.detail);
  const met = unique(group.map(({ evidence }) => evidence.session));
  const prospect = { of: 'pitfall', met, odds: REPORTED_ODDS, saving: detail.solution ? 1 : UNSOLVED_SHARE } as const;
  return {
    ...draft,
    detail,
    facts: { paths: unique(group.flatMap(({ files }) => files ?? [])) },
    approvedText: linesOf(detail).approvedText,
    // An import brings the key of the failure that it was learned from.
    keys: draft.origin === 'imported' ? [group[0].key] : [],
    rank: rankOf(prospect),
    // What no session met does not age.
    prospect: met.some((session) => session !== null) ? prospect : undefined,
  };
}

/** A claim merges by its remedy's family as well as by its key, and is held against later calls. */
export function tiesOfPitfall({ detail: { claim } }: Finding<ClaimedGotcha>): Tie[] {
  if (!claim) return [];
  const trials = signaturesOf(claim).map((signature) => seeks(NAMES.trial(signature)));
  return claim.remedy?.family === undefined ? trials : [...trials, shares(`family ${claim.remedy.family}`)];
}

/**
 * Merges claims by failure, and failures by a remedy that they share. What could be told nowhere gives no draft,
 * unless the user has edited it. What is about an agent is merged and judged for each agent apart.
 */
export const consolidatePitfalls: Consolidator<ClaimedGotcha> = (findings, sessions, trials, isSteered) => {
  const claimed = findings.filter(isClaimed);
  const shared = hindsightOf(claimed, trials);
  const { choose } = shared;
  const rankOf = rankerOver(sessions);
  const agentOf = agentsOf(sessions);
  const ofAgent = remembering((agent): Hindsight => {
    if (sessions.every((session) => session.agent === agent)) return shared;
    const isOwn = ({ session }: { session: string | null }): boolean => agentOf(session) === agent;
    return hindsightOf(
      claimed.filter(({ evidence }) => isOwn(evidence)),
      (signatures) => trials(signatures).filter(isOwn),
    );
  });
  function draftsOf(group: [Claimed, ...Claimed[]], agent?: AgentName): Draft<Gotcha> | [] {
    const hindsight = agent ? { ...ofAgent(agent), agent } : shared;
    const proof = proofOf(group, hindsight.later, hindsight.choose);
    return isLesson(group, proof, hindsight.later) || group.some(isSteered)
      ? draftOf(group, proof, hindsight, rankOf)
      : [];
  }
  const failureOf = (finding: Claimed): string => `${claimIn(finding).system} ${finding.key}`;
  const families = new Map(
    [...groupBy(claimed, failureOf)].map(([failure, group]) => [failure, choose(group)?.detail.claim.remedy?.family]),
  );
  const lines = groupBy(claimed, (finding) => families.get(failureOf(finding)) ?? failureOf(finding));
  // What an earlier version observed has no claim, and so no proof.
  const reported = findings.filter((finding) => !isClaimed(finding) && finding.origin !== 'observed');
  return [
    ...[...lines.values()].flatMap((group) =>
      group.some(isAboutAgent)
        ? [...groupBy(group, ({ evidence }) => agentOf(evidence.session))].flatMap(([agent, own]) =>
            draftsOf(own, agent),
          )
        : draftsOf(group),
    ),
    ...[...groupBy(reported, ({ key }) => key).values()].map((group) => reportedDraftOf(group, rankOf)),
  ];
};
