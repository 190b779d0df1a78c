/**
 * A session's failed calls become pitfalls in four steps:
 * 1. `attempt.ts` splits a call into its commands, and `complaints.ts` ties each line of error to one of them.
 * 2. `causes/` and `quirks/` say why it failed, from that call alone.
 * 3. `remedies/` searches the later calls for what made it work.
 * 4. `claims.ts` joins the two, `trials.ts` names the call that would disprove the claim, and `words.ts` tells it.
 */

import { lastOf } from '../../core/collections.ts';
import { evidenceOf, type Finding, type Trials } from '../../core/finding.ts';
import { whileUnchanged } from '../../core/growing.ts';
import { type Cause, type ClaimedGotcha, pitfallLine } from '../../core/kinds/claim.ts';
import { isAbsolutePath } from '../../core/paths.ts';
import {
  type Call,
  type Course,
  type FinishedCall,
  type PastCall,
  type Place,
  pastCallsIn,
} from '../../core/session.ts';
import { type Group, grouped, type Look, listOf } from '../../core/views.ts';
import { hasFailed } from '../work/failed.ts';
import { type Attempt, attemptsOf, isReal, repositoryOf } from './attempt.ts';
import type { Diagnosis } from './causes/diagnosis.ts';
import { diagnose } from './causes/index.ts';
import { mayHaveEdited } from './causes/standing.ts';
import { claimOf, type Sighting } from './claims.ts';
import { isWorkInProgress } from './classes.ts';
import { isNoise } from './noise.ts';
import { cureOf } from './remedies/index.ts';
import { layoutIn } from './remedies/whereabouts.ts';
import { provenBy } from './trials.ts';
import { cuesOf, wordsOf } from './words.ts';

type Seen = Sighting & { call: PastCall };

interface Diagnosed {
  call: PastCall;
  diagnoses: Diagnosis[];
}

const MAX_LATER_CALLS = 40;

const diagnosesOf = (call: PastCall, look: Look<Course, PastCall>): Diagnosis[] =>
  diagnose(call, look.place.root, (line) => look.ask(isNoise, line));

function laterCalls(failure: PastCall, next: PastCall[]): PastCall[] {
  const own = next.filter(({ thread, result }) => thread === failure.thread && result.outcome !== 'cancelled');
  // What follows a refusal is a way around it, and must not be taught.
  const refusal = own.findIndex(({ result }) => result.outcome === 'rejected' || result.outcome === 'blocked');
  return refusal < 0 ? own : own.slice(0, refusal);
}

/** A policy belongs to the repository that the line ran in, which may not be this project's. */
function isForeignPolicy({ failureClass }: Diagnosis, call: FinishedCall, root: string): boolean {
  const isOutside = (attempt: Attempt): boolean => {
    const folder = repositoryOf(attempt, root);
    return folder === undefined || isAbsolutePath(folder);
  };
  return failureClass === 'policy_violation' && attemptsOf(call).filter(isReal).every(isOutside);
}

const diagnosedIn = listOf(pastCallsIn, (call, look): Diagnosed => {
  const diagnoses = diagnosesOf(call, look).filter((diagnosis) => !isForeignPolicy(diagnosis, call, look.place.root));
  return { call, diagnoses };
});

const seenIn = listOf(diagnosedIn, ({ call, diagnoses }, look) => {
  if (diagnoses.length === 0) return undefined;
  const { root } = look.place;
  const isEdited = (name: string): boolean => look.ask(mayHaveEdited, name);
  const later = laterCalls(
    call,
    look.ahead(MAX_LATER_CALLS).map((next) => next.call),
  );
  const hindsight = { root, later, isEdited, layout: layoutIn(look) };
  return diagnoses.flatMap((diagnosis): Seen | [] => {
    const sighting = claimOf(diagnosis, hindsight);
    return sighting ? { ...sighting, call } : [];
  });
});

/** One call's verdict on one signature. */
export type Try = Trials[string] & { signature: string };

export const triesIn = listOf(diagnosedIn, ({ call, diagnoses }, { place: { root } }): Try[] => {
  const { at } = call;
  // An error that names no cause may be a red test, which is no fault of the job's.
  const named = diagnoses.filter(({ cause }) => cause.type !== 'error');
  return [
    ...provenBy(call, root).map((signature) => ({ signature, worked: true, at })),
    ...named.map(({ disproof }) => ({ signature: disproof, worked: false, at })),
  ];
});

const tried = grouped(triesIn, ({ signature }) => signature);

/** A quirk that needs some state is got round by the very command that met it, so no later success counts. */
const gotRound = grouped(
  listOf(seenIn, ({ claim, call }): Try | undefined =>
    claim.cause.type === 'quirk' && claim.conditional
      ? { signature: claim.disproof, worked: false, at: call.at }
      : undefined,
  ),
  ({ signature }) => signature,
);

/** Gives the try that counts for a signature. */
export function lastTriesIn(session: Course): (signature: string) => Try | undefined {
  const [overruling, all] = [gotRound(session).groups, tried(session).groups];
  return (signature) => (overruling.get(signature) ?? all.get(signature))?.at(-1);
}

export function trialsIn(session: Course): Trials {
  const trials: Trials = {};
  for (const { groups } of [tried(session), gotRound(session)])
    groups.forEach((tries, signature) => {
      const { worked, at } = lastOf(tries);
      trials[signature] = { worked, at };
    });
  return trials;
}

const fileOf = (cause: Cause): string[] | undefined =>
  'path' in cause && !isAbsolutePath(cause.path) ? [cause.path] : undefined;

const findingOf = whileUnchanged((group: Group<Seen>, session: Place): Finding<ClaimedGotcha> => {
  const [first] = group;
  const worthOf = ({ claim: { remedy } }: Seen): number =>
    remedy ? 1 + Number(!remedy.doubtful) * 2 + Number(!remedy.risky) : 0;
  const best = group.reduce((chosen, each) => (worthOf(each) > worthOf(chosen) ? each : chosen));
  const { key, scope, failureClass, attempt } = best;
  const claim = { ...best.claim, until: lastOf(group).call.at };
  const { issue, solution, heldBack } = wordsOf(
    [claim.cause],
    claim.remedy?.doubtful ? undefined : claim.remedy,
    session,
  );
  return {
    id: `pitfall:${first.call.id}:${key}`,
    key,
    origin: 'observed',
    scope,
    text: pitfallLine(issue, solution),
    trusted: true,
    confidence: solution ? 0.7 : 0.5,
    detail: { kind: 'gotcha', issue, cause: failureClass, solution, heldBack, cost: group.length, claim },
    evidence: evidenceOf(session.id, best.call, best.line),
    events: group.flatMap(({ call }) => [call.id, call.result.id]),
    tags: [failureClass],
    files: fileOf(claim.cause),
    commands: attempt?.command && [attempt.job],
    cues: cuesOf(claim.cause),
  };
});

function isDisproved(session: Course): (seen: Seen) => boolean {
  const lastTryOf = lastTriesIn(session);
  return ({ claim, call }) => {
    const later = lastTryOf(claim.disproof);
    return later?.worked === true && later.at > call.at;
  };
}

const standing = grouped(
  listOf(seenIn, (seen, look) => {
    const { claim, failureClass } = seen;
    const isRed = claim.cause.type === 'error' && isWorkInProgress(failureClass);
    const mayReturn = claim.conditional && (claim.remedy !== undefined || !isRed);
    return mayReturn || !look.ask(isDisproved, seen) ? seen : undefined;
  }),
  ({ key }) => key,
);

/** One finding for each failure that a session met. What it disproved itself is left out, and so is a red check that it mended. */
export const pitfallsIn = (session: Course): Finding<ClaimedGotcha>[] =>
  Array.from(standing(session).groups.values(), (group) => findingOf(group, session));

/** The commands that failed, each with the later call that shows a proved remedy for it. */
export const retriesIn = listOf(pastCallsIn, (failure, look): { failure: Call; retry: Call } | undefined => {
  if (failure.action !== 'run' || !hasFailed(failure)) return undefined;
  const later = laterCalls(failure, look.ahead(MAX_LATER_CALLS));
  const cures = diagnosesOf(failure, look).map((diagnosis) => cureOf(diagnosis, later, look.place.root));
  const cured = cures.find((cure) => cure && !cure.remedy.doubtful)?.retry.call;
  const retry = later.find((each) => each === cured);
  return retry && { failure, retry };
});
