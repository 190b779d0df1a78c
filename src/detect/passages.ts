/** Which steps of a session can be searched for. */
import type { TraceEvent } from '../core/event.ts';
import type { Turn } from '../core/passage.ts';
import { type Call, type Session, type Step, stepsOf } from '../core/session.ts';
import { retryOf } from './pitfalls/index.ts';
import { editOf } from './work/edits.ts';
import { failed, wasRefused, worked } from './work/failed.ts';
import { incidentsIn } from './work/incidents.ts';

/** After so many calls, a command that works again says nothing about why. */
const MAX_CALLS_TO_RERUN = 30;

export interface Source extends Pick<Turn, 'speaker' | 'kind'> {
  event: TraceEvent;
}

/** The calls that ended an error. */
interface Recovery {
  edits: Call[];
  success: Call;
}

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
export const sourcesIn = (session: Session): Source[] =>
  session.steps.flatMap(sourcesOfStep).filter(({ event }) => textOf(event).trim() !== '');

function rerunOf(session: Session, failure: Call): Recovery | undefined {
  const calls = stepsOf(session, 'call');
  const at = calls.findIndex((call) => call === failure);
  const later = calls.slice(at + 1, at + 1 + MAX_CALLS_TO_RERUN);
  const success = later.find(
    (call) => call.input.command === failure.input.command && call.cwd === failure.cwd && worked(call),
  );
  const between = success ? later.slice(0, later.indexOf(success)) : [];
  const edits = between.filter((call) => editOf(session, call));
  return success && { edits, success };
}

/** A check that passed after edits, a form of the command that worked, or the same command working again. */
function recoveryOf(session: Session, failure: Call): Recovery | undefined {
  if (failure.action !== 'run') return undefined;
  const incident = incidentsIn(session).find((each) => each.failure.call === failure);
  if (incident?.passing) return { edits: incident.edits.map(({ call }) => call), success: incident.passing };
  const cure = retryOf(session, failure);
  return cure ? { edits: [], success: cure } : rerunOf(session, failure);
}

/** By the id of each error that was ended: the ids of the edits in between, and last that of the call that worked. */
export function recoveriesIn(session: Session): Record<string, string[]> {
  const entries = stepsOf(session, 'call').flatMap((call) => {
    const recovery = failed(call) && recoveryOf(session, call);
    return recovery ? [[call.result?.id, [...recovery.edits, recovery.success].map(({ id }) => id)]] : [];
  });
  return Object.fromEntries(entries);
}
