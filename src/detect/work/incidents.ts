import { type Chain, itemsOf } from '../../core/growing.ts';
import { allSteps, type Call, type Course, type Step, type StepOf } from '../../core/session.ts';
import { follow } from '../../core/views.ts';
import { type CheckCommand, type CheckRun, checkRunOf, runsAllOf } from './checks.ts';
import { editOf, editsUnseen, type FileEdit } from './edits.ts';

interface Replied {
  /** All that the agent had said by then. */
  replies: Chain<StepOf<'reply'>>;
}

type Change = FileEdit & Replied;

/** One symptom of a check, from its first sight until the check passed. */
export interface Incident extends Replied {
  failure: CheckRun;
  /** The runs that showed this symptom. */
  attempts: number;
  /** What changed between its last sight and the run that no longer showed it. */
  edits: Change[];
  /** The last few files that the agent had changed before it appeared. */
  changedBefore: string[];
  /** The run with which the last of its checks passed. */
  passing: Call;
}

interface Open extends Omit<Incident, 'edits' | 'passing'> {
  /** The checks that have yet to pass. */
  waiting: CheckCommand[];
  /** The session's edits at its last sight. */
  since: Chain<Change>;
  /** The same once the check had moved on to another symptom: later edits are not about this one. */
  cleared?: Chain<Change>;
}

interface State extends Replied {
  edits: Chain<Change>;
  open: readonly Readonly<Open>[];
}

const MAX_OPEN = 20;
const RECENT_EDITS = 3;

const reruns = (run: CheckRun, earlier: CheckCommand): boolean => run.checks.some((check) => runsAllOf(check, earlier));

const lastFiles = (edits: Chain<Change>, count: number): string[] =>
  edits && count > 0 ? [...lastFiles(edits.before, count - 1), edits.last.file] : [];

function openAfterFailure({ edits, replies, open }: State, run: CheckRun): State['open'] {
  const same = open.find(({ failure }) => failure.symptom?.text === run.symptom?.text);
  const next = open.map((incident) => {
    const isEdited = (incident.cleared ?? edits) !== incident.since;
    if (incident === same)
      return { ...same, attempts: same.attempts + Number(isEdited), since: edits, cleared: undefined };
    const isCleared = !incident.cleared && isEdited && incident.waiting.some((check) => reruns(run, check));
    return isCleared ? { ...incident, cleared: edits } : incident;
  });
  if (same) return next;
  const changedBefore = lastFiles(edits, RECENT_EDITS);
  return [
    ...next.slice(1 - MAX_OPEN),
    { failure: run, attempts: 1, replies, changedBefore, waiting: run.checks, since: edits },
  ];
}

function openAfterPass(state: State, run: CheckRun, resolve: (incident: Incident) => void): State['open'] {
  return state.open.flatMap((incident) => {
    const { waiting: before, since, cleared, ...rest } = incident;
    const waiting = before.filter((check) => !reruns(run, check));
    if (waiting.length > 0) return waiting.length === before.length ? incident : { ...incident, waiting };
    const edits = itemsOf(cleared ?? state.edits, since);
    if (edits.length > 0) resolve({ ...rest, edits, passing: run.call });
    return [];
  });
}

const START: State = { edits: undefined, replies: undefined, open: [] };

const incidents = follow<Course, Step, State, Incident>(allSteps, START, (before, step, look) => {
  if (step.kind === 'reply') return { ...before, replies: { last: step, before: before.replies } };
  if (step.kind !== 'call') return before;
  const edit = editOf(look.place, step);
  let state = edit
    ? { ...before, edits: { last: { ...edit, replies: before.replies }, before: before.edits } }
    : before;
  // Whatever passes after this, the edits that we saw may not be why.
  if (state.open.length > 0 && editsUnseen(step))
    state = { ...state, open: state.open.filter(({ cleared }) => cleared) };
  const run = checkRunOf(step);
  if (run?.passed) return { ...state, open: openAfterPass(state, run, (incident) => look.give(incident)) };
  return run?.symptom ? { ...state, open: openAfterFailure(state, run) } : state;
});

/** The failures that edits fixed: a check failed, files changed, and the same check passed. */
export const incidentsIn = (session: Course): readonly Incident[] => incidents(session).given;
