import type { Endpoint } from '../core/api/endpoint.ts';
import type { CallInput, TraceEvent } from '../core/event.ts';
import type { HookAnswer, HookRequest } from '../core/hook.ts';
import type { Quirk } from '../core/quirk.ts';
import type { CallFacts } from '../core/session.ts';

/** All that saidonce knows of one coding agent. */
export interface Agent {
  /** Stored with each of its transcripts, so it never changes. */
  name: string;
  transcripts: Transcripts;
  tools: Tools;
  hooks: Hooks;
}

export interface TranscriptName {
  /** Empty when only the file's records say. */
  session: string;
  /** The subagent that wrote the file, if one did. */
  subagent?: string;
}

/** What reading a line needs to know of the lines before it. It is saved with the offset. */
export interface ReaderState {
  session: string;
  /** Where the agent was launched. */
  folder?: string;
  /** Stands in for the time of a record that has none. */
  lastAt?: string;
  /** Calls that await their result, as [id, tool]. */
  openCalls: [string, string][];
  /** A queued message is being delivered, and the record that says who sent it is still to come. */
  isDelivering?: true;
}

/** Paths are given as their steps below the folder of transcripts. */
export interface Transcripts {
  /** Raise it when the same lines yield other events than they did. Transcripts that are still there are read again. */
  edition: number;
  /** Undefined for a file that is no transcript. */
  nameOf(steps: readonly string[]): TranscriptName | undefined;
  /** Whether a folder is known to hold none, and need not be searched. */
  areNeverIn(steps: readonly string[]): boolean;
  /** Turns a line into redacted events and advances `state`. Throws, with the reason, when the line is broken. */
  eventsIn(line: string, state: ReaderState): TraceEvent[];
}

/** What an agent's own tools report, each in words of its own. */
export type ToolMessage = 'missingPath' | 'fileTooLarge' | 'staleEdit' | 'badInput' | 'timeout' | 'folderReset';

export interface Tools {
  /** The trace keeps only a call's tool and input, so what an earlier release stored gets the same facts. */
  factsOf: (tool: string, input: CallInput) => CallFacts;
  messages: Record<ToolMessage, RegExp>;
  /** Their triggers are held against the tool's name, and their subjects come quoted. */
  quirks: Quirk[];
  /** What a lesson calls the tool that does each job. */
  names: Record<'run' | 'read' | 'edit' | 'write', string>;
  /** What a lesson advises for a file that is too large to read whole. */
  largeFileAdvice: string;
  /** The slash commands that steer the agent itself, as against those that someone wrote to do a job. */
  builtInCommands: ReadonlySet<string>;
  /** The subagents that come with it, and know nothing of a project. */
  builtInSubagents: ReadonlySet<string>;
  /** The one that runs when a call names none. */
  defaultSubagent: string;
}

export type Headers = Record<string, string | string[] | undefined>;

export interface Hooks {
  /** Of a payload and a reply, by which the API checks and describes its route. */
  schemas: Pick<Endpoint, 'input' | 'output'>;
  requestOf(payload: unknown, headers: Headers): HookRequest;
  /** `hook` is the request's. */
  replyOf(hook: string, answer: HookAnswer): Record<string, unknown>;
}
