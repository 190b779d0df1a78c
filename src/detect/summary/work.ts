import { byFrequency } from '../../core/collections.ts';
import { type Session, type StepOf, stepsOf } from '../../core/session.ts';
import { type CheckKind, type CheckRun, checkRunOf } from '../work/checks.ts';
import { isClientCommand } from '../work/client-commands.ts';
import { type Edit, editOf } from '../work/edits.ts';
import { type Plan, plansIn } from '../work/plans.ts';
import { type Commit, commitsIn } from './commits.ts';
import { type Correction, correctionsIn } from './corrections.ts';
import { todosAfter } from './todos.ts';

/** The facts of a session that its summary and its grades are drawn from. */
export interface Work {
  session: Session;
  calls: StepOf<'call'>[];
  /** What was first asked for: by a plan's title, or in the person's words. */
  request: string;
  edits: Edit[];
  /** The most edited first. */
  files: string[];
  commits: Commit[];
  plans: Plan[];
  todos: { done: string[]; open: string[] };
  corrections: Correction[];
  checkRuns: CheckRun[];
  /** Failed runs after which nothing of their kind passed. */
  stillFailing: CheckRun[];
}

const MIN_REQUEST_CHARS = 12;

function stillFailing(runs: CheckRun[]): CheckRun[] {
  const red = new Map<CheckKind, CheckRun>();
  for (const run of runs) {
    for (const { kind } of run.checks) {
      if (run.passed) red.delete(kind);
      else red.set(kind, run);
    }
    // Code that passes any check compiles, whichever check said that it did not.
    for (const [kind, { symptom }] of run.passed ? red : []) {
      if (kind === 'build' || (kind === 'test' && symptom?.form === 'diagnostic')) red.delete(kind);
    }
  }
  return [...new Set(red.values())];
}

function requestOf(session: Session, plans: Plan[]): string {
  const [plan] = plans;
  if (plan?.step.kind === 'plan') return plan.title;
  const said = stepsOf(session, 'words').flatMap(({ via, text, command }) => {
    if (via === 'argument') return command && !isClientCommand(command) ? `/${command} ${text}` : [];
    return via === 'prompt' ? text : [];
  });
  const command = stepsOf(session, 'command').find(({ name }) => !isClientCommand(name));
  return said.find(({ length }) => length >= MIN_REQUEST_CHARS) ?? (command ? `/${command.name}` : (said[0] ?? ''));
}

export function workOf(session: Session): Work {
  const calls = stepsOf(session, 'call');
  const edits = calls.flatMap((call) => editOf(session, call) ?? []);
  const plans = plansIn(session);
  const checkRuns = calls.flatMap((call) => checkRunOf(call) ?? []);
  return {
    session,
    calls,
    request: requestOf(session, plans),
    edits,
    files: byFrequency(edits.map(({ file }) => file)),
    commits: commitsIn(session, calls),
    plans,
    todos: todosAfter(calls),
    corrections: correctionsIn(session),
    checkRuns,
    stillFailing: stillFailing(checkRuns),
  };
}
