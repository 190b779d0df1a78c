import { groupBy } from '../../core/collections.ts';
import { evidenceOf, type Finding, type Trials } from '../../core/finding.ts';
import { isProven, lineOf, type ObservedGotcha, type Proof, type Remedy } from '../../core/kinds/gotcha.ts';
import type { Session } from '../../core/session.ts';
import { checkKindOf } from '../work/checks.ts';
import type { NamedCommand } from '../work/commands.ts';
import { once } from '../work/once.ts';
import type { Cause } from './cause.ts';
import { causesOf } from './diagnose.ts';
import { hasFailed } from './failed.ts';
import { type Failure, failureOf } from './failure.ts';
import { finishedCalls, type Hindsight, hindsightOver, type PastCall } from './hindsight.ts';
import { titleOf } from './programs.ts';
import { endingOf, failedAgain, ledToEdit } from './remedy.ts';
import { provenBy } from './trials.ts';

/** One failure, with what came of it. */
interface Stumble {
  call: PastCall;
  cause: Cause;
  proof: Proof;
  remedy?: Remedy;
}

/** A hook's or rule's refusal that the client reported as an ordinary error. Our own carry a lesson's tag. */
export const REFUSAL =
  /\[#\d+\]|\b(?:blocked|denied|refused|rejected) by (?:\S+ ){0,3}(?:hook|policy|rule|guard)|^BLOCKED\b/im;

/** What can still be said of a failure that nothing was seen to cure. */
function unmended(failure: Failure, cause: Cause, hindsight: Hindsight): Cause {
  if (ledToEdit(hindsight)) return { ...cause, isConstraint: false };
  const isStubborn = !cause.advice && failedAgain(failure, cause, hindsight);
  return isStubborn ? { ...cause, advice: 'a plain retry did not help' } : cause;
}

function stumbleOf(call: PastCall, failure: Failure, cause: Cause, hindsight: Hindsight): Stumble | [] {
  if (cause.holds?.(hindsight) === false) return [];
  const ending = cause.remedy ? (cause.remedy(hindsight) ?? 'open') : endingOf(failure, cause, hindsight);
  if (typeof ending !== 'string') return { call, cause, proof: cause.proof, remedy: ending };
  if (cause.needsRemedy) return [];
  if (ending === 'open' && cause.proof === 'remedy')
    return { call, cause: unmended(failure, cause, hindsight), proof: cause.proof };
  if (ending === 'passed' && cause.failureClass === 'other_error') return [];
  // What an edit or a mere retry ended was no lasting fact, unless it comes back.
  return { call, cause, proof: ending === 'open' || cause.outlivesEdits ? cause.proof : 'recurrence' };
}

/** What a person asks for when the agent is about to run this command. */
function cuesFor(culprit?: NamedCommand): string[] | undefined {
  if (!culprit) return undefined;
  const task =
    checkKindOf(culprit) ??
    /(?<!pre-)\b(?:commit|push|merge|rebase|release|publish|deploy|migrate|install|review)\b/.exec(
      titleOf(culprit),
    )?.[0];
  // People speak of building features far more often than of running a build.
  return task && task !== 'build' ? [task] : undefined;
}

function findingOf(session: Session, stumbles: [Stumble, ...Stumble[]], worked: Set<string>): Finding<ObservedGotcha> {
  const [first] = stumbles;
  const { cause, remedy, ...best } =
    stumbles.find((each) => each.remedy && !each.remedy.risky) ?? stumbles.find((each) => each.remedy) ?? first;
  const { key, issue, advice, odds, family, culprit, isConstraint } = cause;
  // The failing form also worked in this session, so it depends on a state, and its working again disproves nothing.
  const dependsOnState = cause.fails !== undefined && worked.has(cause.fails);
  const proof = dependsOnState && (!remedy || remedy.risky) ? 'recurrence' : best.proof;
  const solution = (remedy?.risky ? advice : (remedy?.text ?? advice)) ?? null;
  const fails = dependsOnState && remedy ? undefined : cause.fails;
  const sighting = {
    proof,
    odds,
    answers: cause.selfExplaining ? [] : [key],
    remedy,
    advice,
    fails,
    family,
    isConstraint,
  };
  const heldBack = remedy?.risky ? remedy.text : undefined;
  return {
    id: `pitfall:${first.call.id}:${key}`,
    key,
    origin: 'observed',
    scope: remedy?.local ? 'project' : (cause.scope ?? 'project'),
    text: lineOf(issue, solution),
    trusted: isProven(sighting),
    confidence: remedy ? 0.7 : 0.5,
    detail: { kind: 'gotcha', issue, cause: cause.failureClass, solution, heldBack, cost: stumbles.length, sighting },
    evidence: evidenceOf(session.id, first.call, first.cause.diagnostic),
    events: stumbles.flatMap(({ call }) => [call.id, call.result.id]),
    tags: [cause.failureClass],
    files: cause.file === undefined ? undefined : [cause.file],
    commands: culprit && [titleOf(culprit)],
    cues: cause.cues ?? cuesFor(culprit),
  };
}

/** Findings and trials are asked for one after the other, and come from one reading. */
const readingOf = once((session: Session) => {
  const calls = finishedCalls(session);
  const diagnosed = calls.flatMap((call, index) => {
    if (!hasFailed(call) || REFUSAL.test(call.result.output)) return [];
    const failure = failureOf(call, session.root);
    return causesOf(failure).map((cause) => ({ call, index, failure, cause }));
  });
  const worked = new Set<string>();
  for (const call of calls) for (const signature of provenBy(call, session.root)) worked.add(signature);
  return { calls, diagnosed, worked };
});

/** The facts about the project or machine that a session ran into, one finding for each cause. */
export function pitfallsIn(session: Session): Finding<ObservedGotcha>[] {
  const { calls, diagnosed, worked } = readingOf(session);
  const hindsightAt = hindsightOver(session, calls);
  const stumbles = diagnosed.flatMap(({ call, index, failure, cause }) =>
    stumbleOf(call, failure, cause, hindsightAt(index)),
  );
  return [...groupBy(stumbles, ({ cause }) => cause.key).values()].map((group) => findingOf(session, group, worked));
}

/**
 * What a session tried. A trial failed only when a diagnosis names it, for a red test is no fault of its flags.
 * One that both failed and worked counts as failed, because a pitfall that was met is not disproved.
 */
export function trialsIn(session: Session): Trials {
  const { diagnosed, worked } = readingOf(session);
  const trials: Trials = {};
  for (const signature of worked) trials[signature] = 'worked';
  for (const { cause } of diagnosed)
    if (cause.fails !== undefined && !cause.needsRemedy && !cause.unsure) trials[cause.fails] = 'failed';
  return trials;
}
