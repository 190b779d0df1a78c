/** Which steps of a session can be searched for. */

import type { TraceEvent } from '../core/event.ts';
import type { Turn } from '../core/passage.ts';
import { allSteps, type Call, type Course, callsIn, type Place, type Step } from '../core/session.ts';
import { grouped, listOf } from '../core/views.ts';
import { retriesIn } from './pitfalls/index.ts';
import { editOf } from './work/edits.ts';
import { failed, wasRefused, worked } from './work/failed.ts';
import { incidentsIn } from './work/incidents.ts';

/** After so many calls, a command that works again says nothing about why. */
const MAX_CALLS_TO_RERUN = 30;

export interface Source extends Pick<Turn, 'speaker' | 'kind'> {
  event: TraceEvent;
}

/** The ids of the edits between an error and the call that worked, and last that of the call itself, as JSON. */
const recoveryBy = (calls: Call[]): string => JSON.stringify(calls.map(({ id }) => id));

/** The words that an event is found by. */
export function textOf(event: TraceEvent): string {
  switch (event.kind) {
    case 'words':
      return event.question ? `${event.question.text}\n${event.text}` : event.text;
    case 'reply':
      return event.unabridged ?? event.text;
    case 'plan':
    case 'title':
    case 'recap':
      return event.text;
    case 'call':
      return event.input.plan ?? event.input.command ?? event.input.path ?? '';
    case 'result':
      return event.output;
    default:
      return '';
  }
}

function sourcesOfCall(call: Call): Source[] {
  const { action, result } = call;
  const own = (kind: Source['kind']): Source => ({ event: call, speaker: 'assistant', kind });
  if (action === 'plan') return [own('plan')];
  if (wasRefused(call)) return [];
  return [
    ...(action === 'run' ? [own('command')] : []),
    ...(action === 'edit' && worked(call) ? [own('edit')] : []),
    ...(result && failed(call) ? [{ event: result, speaker: 'tool', kind: 'error' } as const] : []),
  ];
}

function sourcesOfStep(step: Step): Source[] {
  if (step.kind === 'call') return sourcesOfCall(step);
  const kind = step.kind === 'plan' || step.kind === 'title' ? step.kind : 'message';
  return [{ event: step, speaker: step.kind === 'words' ? 'user' : 'assistant', kind }];
}

/** In the order of the session. */
export const sourcesIn = listOf(allSteps, (step) =>
  sourcesOfStep(step).filter(({ event }) => /\S/.test(textOf(event))),
);

function rerunOf(place: Place, failure: Call, later: Call[]): string | undefined {
  const at = later.findIndex(
    (call) => call.input.command === failure.input.command && call.cwd === failure.cwd && worked(call),
  );
  const calls = later.slice(0, at + 1).filter((call, index) => index === at || editOf(place, call));
  return at < 0 ? undefined : recoveryBy(calls);
}

const mended = listOf(incidentsIn, ({ failure, edits, passing }) => ({
  failure: failure.call,
  recovery: recoveryBy([...edits.map(({ call }) => call), passing]),
}));
const retried = listOf(retriesIn, ({ failure, retry }) => ({ failure, recovery: recoveryBy([retry]) }));
const [mendedBy, retriedBy] = [grouped(mended, ({ failure }) => failure), grouped(retried, ({ failure }) => failure)];

function provedRecoveryOf(session: Course): (failure: Call) => string | undefined {
  const [byEdits, byRetry] = [mendedBy(session).groups, retriedBy(session).groups];
  return (failure) => (byEdits.get(failure) ?? byRetry.get(failure))?.[0].recovery;
}

export interface Recovery {
  /** The id of the result. */
  error: string;
  recovery: string;
}

/** The errors that were ended: by a check that passed after edits, a form of the command that worked, or its working again. */
export const recoveriesIn = listOf(callsIn, (call, look): Recovery | undefined => {
  if (call.action !== 'run' || !call.result || !failed(call)) return undefined;
  const recovery = look.ask(provedRecoveryOf, call) ?? rerunOf(look.place, call, look.ahead(MAX_CALLS_TO_RERUN));
  return recovery === undefined ? undefined : { error: call.result.id, recovery };
});

const recoveryByError = grouped(recoveriesIn, ({ error }) => error);

export const recoveryOf = (session: Course, error: string): string | undefined =>
  recoveryByError(session).groups.get(error)?.at(-1)?.recovery;
