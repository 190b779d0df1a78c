/**
 * A session's failed calls become pitfalls in four steps:
 * 1. `attempt.ts` splits a call into its commands, and `complaints.ts` ties each line of error to one of them.
 * 2. `causes/` and `quirks/` say why it failed, from that call alone.
 * 3. `remedies/` searches the later calls for what made it work.
 * 4. `claims.ts` joins the two, `trials.ts` names the call that would disprove the claim, and `words.ts` tells it.
 */

import { groupBy, lastOf } from '../../core/collections.ts';
import { evidenceOf, type Finding, type Trials } from '../../core/finding.ts';
import { type Cause, type ClaimedGotcha, pitfallLine } from '../../core/kinds/claim.ts';
import { isAbsolutePath } from '../../core/paths.ts';
import { type Call, type FinishedCall, once, type Session, type StepOf } from '../../core/session.ts';
import { type Attempt, attemptsOf, isReal, repositoryOf } from './attempt.ts';
import type { Diagnosis } from './causes/diagnosis.ts';
import { diagnose } from './causes/index.ts';
import { claimOf, type Sighting } from './claims.ts';
import { isWorkInProgress } from './classes.ts';
import { noiseIn } from './complaints.ts';
import { cureOf } from './remedies/index.ts';
import { layoutIn } from './remedies/whereabouts.ts';
import { provenBy } from './trials.ts';
import { cuesOf, wordsOf } from './words.ts';

type PastCall = StepOf<'call'> & FinishedCall;
type Seen = Sighting & { call: PastCall };

const MAX_LATER_CALLS = 40;

const pastCallsIn = once((steps: Session['steps']) =>
  steps.filter((step): step is PastCall => step.kind === 'call' && step.result !== undefined),
);
const noiseOf = once(noiseIn);

function laterCalls(calls: PastCall[], index: number): PastCall[] {
  const own = calls
    .slice(index + 1, index + 1 + MAX_LATER_CALLS)
    .filter(({ thread, result }) => thread === calls[index]?.thread && result.outcome !== 'cancelled');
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

/** Findings and trials are asked for one after the other, and come from one reading. */
const readingOf = once(({ steps, root }: Session) => {
  const calls = pastCallsIn(steps);
  const layoutOf = once((all: PastCall[]) => layoutIn(all, root));
  const trials: Trials = {};
  const seen = calls.flatMap((call, index) => {
    for (const signature of provenBy(call, root)) trials[signature] = { worked: true, at: call.at };
    return diagnose(call, root, (line) => noiseOf(calls).has(line)).flatMap((diagnosis): Seen | [] => {
      if (isForeignPolicy(diagnosis, call, root)) return [];
      // An error that names no cause may be a red test, which is no fault of the job's.
      if (diagnosis.cause.type !== 'error') trials[diagnosis.disproof] = { worked: false, at: call.at };
      const sighting = claimOf(diagnosis, {
        root,
        calls,
        later: laterCalls(calls, index),
        layout: () => layoutOf(calls),
      });
      return sighting ? { ...sighting, call } : [];
    });
  });
  // A quirk that needs some state is got round by the very command that met it.
  for (const { claim, call } of seen)
    if (claim.cause.type === 'quirk' && claim.conditional) trials[claim.disproof] = { worked: false, at: call.at };
  return { seen, trials };
});

const fileOf = (cause: Cause): string[] | undefined =>
  'path' in cause && !isAbsolutePath(cause.path) ? [cause.path] : undefined;

function findingOf(session: Session, group: [Seen, ...Seen[]]): Finding<ClaimedGotcha> {
  const [first] = group;
  const worthOf = ({ claim: { remedy } }: Seen): number =>
    remedy ? 1 + Number(!remedy.doubtful) * 2 + Number(!remedy.risky) : 0;
  const best = group.reduce((chosen, each) => (worthOf(each) > worthOf(chosen) ? each : chosen));
  const { key, scope, failureClass, attempt } = best;
  const claim = { ...best.claim, until: lastOf(group).call.at };
  const { issue, solution, heldBack } = wordsOf([claim.cause], claim.remedy?.doubtful ? undefined : claim.remedy);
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
}

/** One finding for each failure that a session met. What it disproved itself is left out, and so is a red check that it mended. */
export function pitfallsIn(session: Session): Finding<ClaimedGotcha>[] {
  const { seen, trials } = readingOf(session);
  const stands = ({ claim, call, failureClass }: Seen): boolean => {
    const later = trials[claim.disproof];
    const isRed = claim.cause.type === 'error' && isWorkInProgress(failureClass);
    const mayReturn = claim.conditional && (claim.remedy !== undefined || !isRed);
    return mayReturn || !(later?.worked && later.at > call.at);
  };
  return [...groupBy(seen.filter(stands), ({ key }) => key).values()].map((group) => findingOf(session, group));
}

export const trialsIn = (session: Session): Trials => readingOf(session).trials;

/** The later call that shows a proved remedy for a failed one. */
export function retryOf({ steps, root }: Session, failure: Call): Call | undefined {
  const calls = pastCallsIn(steps);
  const index = calls.findIndex((call) => call === failure);
  const call = calls[index];
  const later = laterCalls(calls, index);
  const cures = call
    ? diagnose(call, root, (line) => noiseOf(calls).has(line)).map((diagnosis) => cureOf(diagnosis, later, root))
    : [];
  const retry = cures.find((cure) => cure && !cure.remedy.doubtful)?.retry.call;
  return later.find((each) => each === retry);
}
