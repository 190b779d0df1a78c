import type { CallInput, CallResult, EventOf, TraceEvent } from './event.ts';

export interface ToolUse {
  tool: string;
  input: CallInput;
  cwd?: string;
  branch?: string;
}

export interface Call extends EventOf<'call'> {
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
  /** Where Claude Code was launched. */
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
