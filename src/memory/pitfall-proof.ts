/** How far the sightings of one pitfall prove it, and so where it may be told. */

import { byFrequency, groupBy, lastOf, unique } from '../core/collections.ts';
import type { Claim, Remedy } from '../core/kinds/claim.ts';
import { isWorkInProgress } from '../detect/pitfalls/classes.ts';
import { quirkNamed } from '../detect/pitfalls/quirks/index.ts';
import { type Claimed, claimIn, type LaterCalls } from './later-calls.ts';

/** A quirk that needs some state is true of its tool all the same, so it takes a few good sessions to quiet it. */
const QUIRK_PATIENCE = 2;

export const sessionsOf = (findings: Claimed[]): (string | null)[] =>
  unique(findings.map(({ evidence }) => evidence.session));

/** The sighting whose remedy a pitfall tells, if any has one that is proved. */
export type RemedyChooser = (group: Claimed[]) => Claimed | undefined;

/** A remedy that came with other changes is proved once a second session shows the same. The commonest is told. */
export function remedyChooser(findings: Claimed[], later: LaterCalls): RemedyChooser {
  const remedyOf = (finding: Claimed): Remedy | undefined => later.remedyOf(claimIn(finding));
  const nameOf = (finding: Claimed): string =>
    remedyOf(finding)?.family ?? `${finding.key} ${JSON.stringify(remedyOf(finding)?.change)}`;
  const witnesses = groupBy(findings, nameOf);
  function isProved(finding: Claimed): boolean {
    const remedy = remedyOf(finding);
    return remedy !== undefined && (!remedy.doubtful || sessionsOf(witnesses.get(nameOf(finding)) ?? []).length > 1);
  }
  // The sandbox is a cause as well as a remedy. Any other risky remedy gives way to a safe one.
  const isTold = (finding: Claimed): boolean =>
    !remedyOf(finding)?.risky || remedyOf(finding)?.change.type === 'sandbox';

  return (group) => {
    const proved = group.filter(isProved).toReversed();
    const pool = proved.some(isTold) ? proved.filter(isTold) : proved;
    const [commonest] = byFrequency(pool.map(nameOf));
    return pool.find((finding) => nameOf(finding) === commonest);
  };
}

export interface Proof {
  /** The sighting that is told, with only a proved remedy in its claim. */
  shownBy: Claimed;
  claim: Claim;
  /** The sightings that count as its coming back. */
  standing: Claimed[];
  /** It failed again and again, and its job has not worked since. */
  isStubborn: boolean;
  /** Its cause or its remedy is proved. Otherwise it is only a signature. */
  isProved: boolean;
  /** A failure that needs some state has stopped coming. */
  hasPassed: boolean;
  /** The failures to which it has something to say that their error does not. */
  answers: string[];
}

/** Leaving the sandbox is held back too, but the line still names the sandbox as the cause. */
export const showsCure = ({ remedy }: Claim): boolean =>
  remedy !== undefined && (!remedy.risky || remedy.change.type === 'sandbox');

function answersOf({ cause, remedy, explained }: Claim, standing: Claimed[], isStubborn: boolean): string[] {
  const isNews =
    remedy?.change.type === 'sandbox' ||
    (remedy !== undefined && !remedy.risky && !remedy.proposed) ||
    explained !== undefined ||
    (isStubborn && 'exitCode' in cause) ||
    cause.type === 'stray' ||
    cause.type === 'standing' ||
    (cause.type === 'quirk' && !quirkNamed(cause.quirk)?.selfExplaining);
  return isNews ? unique(standing.flatMap((finding) => claimIn(finding).answers)) : [];
}

/** Red checks and conflicts come with the work, and say nothing of the next run. */
function keepsFailing(sightings: Claimed[]): boolean {
  // Even a remedy that is not proved is a later try that worked.
  const lasting = sightings
    .slice(sightings.findLastIndex((finding) => claimIn(finding).remedy) + 1)
    .filter(({ detail }) => !isWorkInProgress(detail.cause) && detail.cause !== 'state_conflict');
  return sessionsOf(lasting).length > 1;
}

/** The latest sighting of the commonest cause, so that one odd sighting does not reword the line. */
function typicalOf(sightings: Claimed[]): Claimed | undefined {
  const causeOf = (finding: Claimed): string => JSON.stringify(claimIn(finding).cause);
  const [commonest] = byFrequency(sightings.map(causeOf).toReversed());
  return sightings.findLast((finding) => causeOf(finding) === commonest);
}

function hasPassed(group: [Claimed, ...Claimed[]], { cause, remedy, disproof }: Claim, later: LaterCalls): boolean {
  // A sandbox's rules and an old error do not come and go, so one good run of any of their jobs ends them.
  if (cause.type === 'standing' || remedy?.change.type === 'sandbox') {
    // Until the sandbox stops a job again, an earlier good run also shows that it stopped only that one call.
    const isFirst = cause.type !== 'standing' && sessionsOf(group).length === 1;
    const until = isFirst ? '' : claimIn(lastOf(group)).until;
    return group.some((finding) => later.goodRunsAfter({ disproof: claimIn(finding).disproof, until }).length > 0);
  }
  return later.hasPassed(group, disproof, cause.type === 'quirk' ? QUIRK_PATIENCE : 0);
}

export function proofOf(group: [Claimed, ...Claimed[]], later: LaterCalls, choose: RemedyChooser): Proof {
  const isUnanswered = (finding: Claimed): boolean => later.goodRunsAfter(claimIn(finding)).length === 0;
  const unanswered = group.filter(isUnanswered);
  const undisproved = group.filter((finding) => claimIn(finding).conditional || isUnanswered(finding));
  const current = undisproved.length > 0 ? undisproved : group;
  const cured = choose(current);
  const explainedBy = current.findLast((finding) => claimIn(finding).explained);
  const shownBy = cured ?? explainedBy ?? typicalOf(current) ?? group[0];
  const explained = explainedBy && claimIn(explainedBy).explained;
  const claim = { ...claimIn(shownBy), remedy: cured && claimIn(cured).remedy, explained };
  const { cause, remedy } = claim;

  const isQuoted = cause.type === 'error' && cause.quote !== undefined;
  const isStubborn =
    cause.type === 'error' &&
    (isQuoted || cause.exitCode !== undefined) &&
    !remedy &&
    !explained &&
    keepsFailing(unanswered);
  const standing = isStubborn ? unanswered : current;
  return {
    shownBy,
    claim,
    standing,
    isStubborn,
    isProved: cause.type !== 'error' || isStubborn || (isQuoted && (showsCure(claim) || explained !== undefined)),
    hasPassed: claim.conditional && hasPassed(group, claim, later),
    answers: answersOf(claim, standing, isStubborn),
  };
}
