import type { CallInput, CallResult, EventOf, TraceEvent } from './event.ts';

/** Several detectors ask the same of one call or session. The answer is worked out once, and freed with its subject. */
export function once<Subject extends object, Answer>(
  answer: (subject: Subject) => Answer,
): (subject: Subject) => Answer {
  const known = new WeakMap<Subject, { value: Answer }>();
  return (subject) => {
    const entry = known.get(subject) ?? { value: answer(subject) };
    known.set(subject, entry);
    return entry.value;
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

/** One session with its subagents, in order, without records that count for another session. */
export interface Session {
  id: string;
  /** The name of the agent that ran it. */
  agent: string;
  /** Where the agent was launched. */
  folder: string;
  /** The top of the checkout that holds `folder`, or `folder` itself when that is not known. */
  root: string;
  /** Driven by a script. It has no `words` steps, and teaches only pitfalls. */
  headless: boolean;
  startedAt: string;
  endedAt: string;
  steps: Step[];
}

export function stepsOf<Kind extends Step['kind']>(session: Session, kind: Kind): StepOf<Kind>[] {
  return session.steps.filter((step): step is StepOf<Kind> => step.kind === kind);
}
