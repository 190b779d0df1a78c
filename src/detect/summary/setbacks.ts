import { groupBy } from '../../core/collections.ts';
import type { Call, StepOf } from '../../core/session.ts';
import type { SessionSummary } from '../../core/summary.ts';
import { similarity } from '../../core/terms.ts';
import { checkRunOf } from '../work/checks.ts';
import { failed, worked } from '../work/failed.ts';

const MAX_SETBACKS = 200;
/** A recovery that takes longer than this owes little to what was said at the failure. */
const RECOVERY_CALLS = 5;
const MIN_LIKENESS = 0.3;
const COMPARED_CHARS = 300;

export const isSetback = (call: Call): boolean => failed(call) || checkRunOf(call)?.passed === false;

function wordsOf({ input: { command, path, target } }: Call): Set<string> {
  return new Set((command ?? path ?? target ?? '').slice(0, COMPARED_CHARS).match(/[\p{L}\p{N}]+/gu));
}

function isRecovery(failure: Call, later: Call): boolean {
  if (later.tool !== failure.tool || !worked(later) || isSetback(later)) return false;
  const tried = wordsOf(failure);
  return tried.size === 0 || similarity(tried, wordsOf(later)) >= MIN_LIKENESS;
}

export function setbacksIn(calls: StepOf<'call'>[]): SessionSummary['setbacks'] {
  const setbacks = [...groupBy(calls, ({ thread }) => thread).values()].flatMap((thread) =>
    thread.flatMap((call, index): [string, boolean][] => {
      if (!isSetback(call)) return [];
      const next = thread.slice(index + 1, index + 1 + RECOVERY_CALLS);
      return [[call.callId, next.some((later) => isRecovery(call, later))]];
    }),
  );
  return Object.fromEntries(setbacks.slice(0, MAX_SETBACKS));
}
