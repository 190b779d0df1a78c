/** Searches a session's later calls for the job that failed, working. */

import type { Remedy } from '../../../core/kinds/claim.ts';
import type { FinishedCall } from '../../../core/session.ts';
import { commandsOf } from '../../../shell/commands.ts';
import { dropsCheck, isRisky, runsDownload } from '../../../shell/risk.ts';
import { type Attempt, attemptsOf, titleAsTyped } from '../attempt.ts';
import type { Diagnosis } from '../causes/diagnosis.ts';
import { classBySigns, isWorkInProgress } from '../classes.ts';
import { complaintsOf, hasWorked } from '../complaints.ts';
import { trial } from '../trials.ts';
import { mayChange } from './between.ts';
import { asRetry, differenceOf, type Pair } from './difference.ts';
import { LACK, lacksSomething, remedyShownBy } from './explanation.ts';

/** So much later, only a cure for something that was lacking can still be told from the work in between. */
const NEAR_CALLS = 10;

export interface Cure {
  remedy: Remedy;
  retry: Attempt;
}

/** Held back for whatever the retry's line did that is risky, even what the remedy does not mention. */
function isRiskyRetry({ diagnosis, failed, retry, surroundings, added }: Pair): boolean {
  const { command } = retry;
  if (!command) return added.some(([option]) => /^\w*(?:force|skip|confirm|unsafe|dangerous)/i.test(option));
  const settings = retry.variables.filter((setting) => !failed.variables.includes(setting));
  return (
    surroundings.some(({ type }) => type === 'sandbox') ||
    isRisky({ ...command, env: settings }, failed.command) ||
    (diagnosis.cause.type === 'error' && failed.command !== undefined && dropsCheck(command, failed.command)) ||
    runsDownload(commandsOf(retry.call))
  );
}

/** What was lacking is there now: the job got as far as the code, and is red for reasons of its own. */
function getsPast({ call }: Attempt, diagnosis: Diagnosis): boolean {
  const isRed = isWorkInProgress(classBySigns(call.result.output));
  return isRed && lacksSomething(diagnosis) && !complaintsOf(call).some(({ line }) => LACK.test(line));
}

/** `later` are the next calls of the agent that met the failure. */
export function cureOf(diagnosis: Diagnosis, later: FinishedCall[], root: string): Cure | undefined {
  const failed = diagnosis.attempt;
  if (!failed) return undefined;
  const own = attemptsOf(failed.call);
  const isRepeat = ({ command }: Attempt): boolean =>
    command !== undefined &&
    own.some((earlier) => earlier.command?.words.join() === command.words.join() && command.writes.length === 0);
  const reach = diagnosis.cause.type === 'program' || LACK.test(diagnosis.line) ? later.length : NEAR_CALLS;
  const outlastsTimeout = (retry: Attempt): boolean =>
    diagnosis.failureClass === 'timeout_error' &&
    retry.call.inBackground === true &&
    retry.call.result.outcome === 'ok';
  const worksUnchanged = (): boolean =>
    later
      .slice(0, NEAR_CALLS)
      .flatMap(attemptsOf)
      .some((attempt) => trial.exact(attempt) === trial.exact(failed) && hasWorked(attempt));
  const attempts = later.slice(0, reach).flatMap(attemptsOf);
  const worksInTheEnd = (retry: Attempt): boolean =>
    attempts.some((attempt) => titleAsTyped(attempt) === titleAsTyped(retry) && hasWorked(attempt));
  const isPast = (retry: Attempt): boolean =>
    hasWorked(retry) || outlastsTimeout(retry) || (getsPast(retry, diagnosis) && worksInTheEnd(retry));
  const between: Attempt[] = [];
  let doubtful: Cure | undefined;

  for (const attempt of attempts) {
    const retry = asRetry(attempt, failed, diagnosis);
    const rerunsRivals = diagnosis.rivals?.every(({ job }) =>
      attemptsOf(attempt.call).some((other) => other.job === job),
    );
    if (retry && rerunsRivals !== false && isPast(retry)) {
      const changes = between.filter((step) => !isRepeat(step) && mayChange(step) && !asRetry(step, failed, diagnosis));
      const pair = { diagnosis, failed, retry, between, changes, ...differenceOf(failed, retry, root) };
      const found = retry.call.result.output.includes(diagnosis.line) ? undefined : remedyShownBy(pair);
      const cure = found && { retry, remedy: { ...found, risky: found.risky === true || isRiskyRetry(pair) } };
      // What then works unchanged was readied by the other form, and not replaced by it.
      if (cure?.remedy.change.type === 'arguments' && worksUnchanged()) return undefined;
      if (cure && !cure.remedy.doubtful) return cure;
      doubtful ??= cure;
      // It worked as it stood, so whatever differs after this is not what it needed.
      if (pair.surroundings.length + pair.removed.length + pair.added.length === 0) break;
    }
    between.push(attempt);
  }
  return doubtful;
}
