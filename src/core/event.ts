/** The trace's vocabulary: what is kept of a transcript, already redacted and bounded in size. */

export interface EventHead {
  /** The same in every copy of the record, which is how copies are recognised. */
  id: string;
  uuid: string | null;
  at: string;
  cwd?: string;
  branch?: string;
  /** Written by or for a subagent. */
  sidechain?: true;
  /** For a prompt or a command: the record that it follows, or empty at the start. Two share one after a rewind. */
  parent?: string;
  /** For words that a `rewind` may take back: a number that grows along the conversation. */
  place?: number;
}

/**
 * Where a person's words were found. `enqueued` is the first sight of a message typed while the agent worked,
 * `queued` its delivery, and `withdrawn` its being pulled back into the editor, or turning out to be a machine's.
 */
export type Channel = 'prompt' | 'enqueued' | 'queued' | 'withdrawn' | 'rejection' | 'answer' | 'argument';

export interface Words {
  kind: 'words';
  via: Channel;
  text: string;
  /** For an answer: what was asked, the options offered, and whether `text` is one of them. */
  question?: { text: string; options: string[]; picked: boolean };
  /** For an argument: the slash command that took it. */
  command?: string;
  /** The client proposed this prompt, and the person only accepted it. */
  suggested?: true;
}

export interface Todo {
  id?: string;
  text?: string;
  status?: string;
}

/** A tool's input, in one shape for all tools. */
export interface CallInput {
  command?: string;
  path?: string;
  pattern?: string;
  /** The skill, subagent type or URL that was called on. */
  target?: string;
  description?: string;
  /** Excerpts of the text that an edit removed and wrote. */
  before?: string;
  after?: string;
  plan?: string;
  todos?: Todo[];
  /** Every other argument, briefly. */
  options?: Record<string, string>;
}

/** A patch has a call for each file, and a script for each command. Hooks know no such part by its id. */
export const partId = (whole: string, index: number): string => `${whole}:${index}`;
export const wholeOf = (callId: string): string | undefined => /^(.+):\d+$/.exec(callId)?.[1];

export interface CallStart {
  kind: 'call';
  callId: string;
  tool: string;
  input: CallInput;
}

/**
 * `ok` only means that the client saw no error: a pipe can hide one. `rejected` is a person's refusal, `blocked`
 * that of a hook or permission rule, and `cancelled` the side effect of an interrupt or of another call's failure.
 */
export type Outcome = 'ok' | 'failed' | 'rejected' | 'blocked' | 'cancelled';

export interface CallResult {
  outcome: Outcome;
  exitCode?: number;
  /** An excerpt. Empty for successful calls whose output is only content, such as a file that was read. */
  output: string;
}

export interface CallEnd extends CallResult {
  kind: 'result';
  callId: string;
  /** A command that was polled has its output in parts. Only the last says how it ended. */
  part?: 'early' | 'last';
}

export interface Reply {
  kind: 'reply';
  text: string;
  /** What the agent noted in the form that the briefing asks for. */
  notes?: string[];
  /** In an assembled session, where `text` is only the two ends of a long reply: all that the trace has of it. */
  unabridged?: string;
}

export interface Usage {
  kind: 'usage';
  model: string;
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

export type EventBody =
  | Words
  | CallStart
  | CallEnd
  | Reply
  | Usage
  | { kind: 'interrupt' }
  | { kind: 'compaction' }
  /** The person took back what they had said from this place on. */
  | { kind: 'rewind'; to: number }
  /** The same from this time on, which still holds when the transcript is rewritten and its lines move. */
  | { kind: 'rewind'; since: string }
  /** A slash command or skill that the person invoked. */
  | { kind: 'command'; name: string }
  /** A prompt that a script gave. Nobody's words, so its text is not kept. */
  | { kind: 'scripted' }
  /** The agent's own approved plan, opening a session. */
  | { kind: 'plan'; text: string }
  | { kind: 'title'; text: string }
  | { kind: 'recap'; text: string }
  | { kind: 'pull-request'; url: string }
  | { kind: 'worktree'; path: string; of: string }
  /** Proof that lessons we injected reached the model. Never evidence. */
  | { kind: 'receipt'; lessons: number[] };

export type TraceEvent = EventHead & EventBody;

export type EventOf<Kind extends EventBody['kind']> = Extract<TraceEvent, { kind: Kind }>;
