import type { CallInput, CallResult, EventOf, TraceEvent } from './event.ts';
import { grouped, listOf } from './views.ts';

/** Several detectors ask the same of one call. The answer is worked out once, and freed with its subject. */
export function once<Subject extends object, Answer>(
  answer: (subject: Subject) => Answer,
): (subject: Subject) => Answer {
  const known = new WeakMap<Subject, Answer>();
  return (subject) => {
    const remembered = known.get(subject);
    if (remembered !== undefined || known.has(subject)) return remembered as Answer;
    const value = answer(subject);
    known.set(subject, value);
    return value;
  };
}

/** What a call does and how, the same for every agent. */
export interface CallFacts {
  /** `find` looks for files by name, and `search` in their text. `plan` puts a plan to the user, and `ask` a question. */
  action:
    | ('run' | 'read' | 'edit' | 'find' | 'search')
    | ('ask' | 'plan' | 'delegate' | 'skill')
    | ('set-todos' | 'add-todo' | 'update-todo')
    | 'other';
  shell?: 'posix' | 'powershell';
  /** It reads or writes all of its file. */
  isWholeFile?: boolean;
  /** It named the folder to start in, and did not inherit one from the last call's `cd`. */
  choseFolder?: true;
  leftSandbox?: true;
  inBackground?: true;
  timeoutMs?: number;
}

export interface ToolUse extends CallFacts {
  /** The agent's name for the tool. It is shown, and tells tools apart, but only `agents/` reads a meaning into it. */
  tool: string;
  input: CallInput;
  cwd?: string;
  branch?: string;
}

export interface Call extends EventOf<'call'>, CallFacts {
  /** Absent while the call runs, or if the session died first. */
  result?: EventOf<'result'>;
}

/** A call with its outcome, from the trace or from a hook's payload. */
export interface FinishedCall extends ToolUse {
  result: CallResult;
}

export type Step = (Exclude<TraceEvent, { kind: 'call' | 'result' }> | Call) & {
  /** Who took the step: `MAIN_THREAD`, or a name for one subagent. */
  thread: string;
};

export type StepOf<Kind extends Step['kind']> = Extract<Step, { kind: Kind }>;

export const MAIN_THREAD = '';

/** What holds for all of a session. When any of it changes, the session is gone through again from its start. */
export interface Place {
  id: string;
  /** The name of the agent that ran it. */
  agent: string;
  /** Where the agent was launched. */
  folder: string;
  /** The top of the checkout that holds `folder`, or `folder` itself when that is not known. */
  root: string;
  /** Driven by a script. It has no `words` steps, and teaches only pitfalls. */
  headless: boolean;
  /** Its own checkout and the worktrees that it opened, the innermost first. */
  checkouts: string[];
}

/** What a view is taken of. */
export interface Course extends Place {
  steps: readonly Step[];
}

/** One session with its subagents, in order, without records that count for another session. */
export interface Session extends Course {
  startedAt: string;
  endedAt: string;
}

export const allSteps = ({ steps }: Course): readonly Step[] => steps;

const NONE: readonly never[] = [];
const byKind = grouped(allSteps, ({ kind }) => kind);

export const stepsOf = <Kind extends Step['kind']>(session: Course, kind: Kind): readonly StepOf<Kind>[] =>
  (byKind(session).groups.get(kind) ?? NONE) as readonly StepOf<Kind>[];

export const callsIn = (session: Course): readonly StepOf<'call'>[] => stepsOf(session, 'call');

export const wordsIn = (session: Course): readonly StepOf<'words'>[] => stepsOf(session, 'words');

export type PastCall = StepOf<'call'> & FinishedCall;

export const pastCallsIn = listOf(callsIn, (call) => (call.result ? (call as PastCall) : undefined));

const courses = new WeakMap<readonly Step[], Course>();

/** Each thread of some steps on its own, for views of what one agent did. */
export function threadsOf(source: (session: Course) => readonly Step[]): (session: Course) => Course[] {
  const byThread = grouped(source, ({ thread }) => thread);
  return (session) =>
    Array.from(byThread(session).groups.values(), (steps) => {
      const thread = courses.get(steps) ?? { ...session, steps };
      courses.set(steps, thread);
      return thread;
    });
}
