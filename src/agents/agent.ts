import type { z } from 'zod';
import type { Endpoint } from '../core/api/endpoint.ts';
import type { CallInput, TraceEvent } from '../core/event.ts';
import type { HookAnswer, HookRequest } from '../core/hook.ts';
import type { Quirk, ToolNames } from '../core/quirk.ts';
import type { CallFacts } from '../core/session.ts';
import type { Places } from './layout.ts';

/** All that saidonce knows of one coding agent. */
export interface Agent {
  /** Stored with each of its transcripts, so it never changes. */
  name: string;
  transcripts: Transcripts;
  tools: Tools;
  hooks: Hooks;
  instructions: Instructions;
  setup: Setup;
  /** The shell command that takes up a session again. `folder` is where it was launched; `launcher` goes before the program. */
  resumeCommand(session: string, folder: string | null, launcher?: string): string;
}

export interface TranscriptName {
  /** Empty when only the file's records say. */
  session: string;
  /** The subagent that wrote the file, if one did. */
  subagent?: string;
}

/** What reading a line needs to know of the lines before it. It is saved with the offset. */
export interface ReaderState<Own = unknown> {
  session: string;
  /** The subagent that wrote the file, where only its records say. */
  subagent?: string;
  /** Where the agent was launched, or where the person has since moved the session. */
  folder?: string;
  /** The last line moved the session to this folder. */
  movesTo?: string;
  /** Stands in for the time of a record that has none. */
  lastAt?: string;
  /** Calls that await their result, as [id, tool]. */
  openCalls: [string, string][];
  /** A queued message is being delivered, and the record that says who sent it is still to come. */
  isDelivering?: true;
  /** Whatever else one agent's reader needs, as plain data. */
  own?: Own;
}

/** Paths are given as their steps below the folder of transcripts, or the archive. A packed file goes by its plain name. */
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
  names: ToolNames;
  /** What a lesson advises for a file that is too large to read whole. */
  largeFileAdvice: string;
  /** What a person types before the name of a skill. */
  skillSign: string;
  /** The slash commands that steer the agent itself, as against those that someone wrote to do a job. */
  builtInCommands: ReadonlySet<string>;
  /** The subagents that come with it, and know nothing of a project. */
  builtInSubagents: ReadonlySet<string>;
  /** The one that runs when a call names none. */
  defaultSubagent: string;
}

export type Headers = Record<string, string | string[] | undefined>;

/** So many bytes of one end of a transcript, as text. Empty for a file that is in none of the agent's profiles. */
export type Glance = (transcript: string, at: 'start' | 'end', bytes: number) => string;

export interface Hooks {
  /** Of a payload and a reply, by which the API checks and describes its route. */
  schemas: Pick<Endpoint, 'input' | 'output'>;
  /** Whether the agent puts a reply's `ask` to the user. One that does not is never given it. */
  canAsk: boolean;
  requestOf(payload: unknown, headers: Headers, glance: Glance): HookRequest;
  /** `hook` is the request's. */
  replyOf(hook: string, answer: HookAnswer): Record<string, unknown>;
}

export interface InstructionFile {
  path: string;
  text: string;
  /** It is the user's own, and holds in every project. */
  isGlobal: boolean;
  /** What the agent has of it as a session starts: nothing, when it is loaded later or never. */
  loaded: string;
}

/** This room is pure, so it is handed the means to read. What cannot be read counts as absent. */
export interface Disk {
  textOf: (path: string, maxBytes?: number) => string | undefined;
  markdownUnder: (folder: string, depth?: number) => string[];
}

export interface Instructions {
  /** Those of a session launched in `folder`. `mainFolder` is the project's own, where `folder` is a worktree. */
  filesFor(places: Places, folder: string, mainFolder: string, disk: Disk): InstructionFile[];
  /** The files at the top of a checkout that a team shares and the agent loads, or would once they exist. Best first. */
  teamFiles(places: Places, root: string, disk: Pick<Disk, 'textOf'>): [string, ...string[]];
  /** The part of a file's text that reaches the model. */
  visibleIn: (text: string) => string;
  /** Matches the path of any file of instructions or memory, on any machine. */
  path: RegExp;
  /** A skill's text, with nothing in it that the agent would run or fill in. */
  withoutMacros(skill: string): string;
}

/** A value of ours in one of the agent's files of settings. The index -1 appends it to a list. */
export interface Entry {
  path: (string | number)[];
  value: unknown;
  /** What is left in its place when it goes, because those behind it must not move. */
  filler?: unknown;
}

export interface HookEntry extends Entry {
  hook: string;
  command: string;
}

export interface FoundHook extends HookEntry {
  value: Record<string, unknown>;
  /** Its group's place among those of its event, and its own in that group. */
  group: number;
  index: number;
}

export interface SettingsFile {
  path: string;
  format: 'json' | 'toml';
}

export interface Findings {
  ours: Entry[];
  /** What the user has under one of our names. It is left alone. */
  taken?: Entry[];
  /** The setting that keeps the agent from using our entries, if there is one. */
  disabledBy?: string;
}

/** A file that we share with the user. `shape` checks the parts that we touch, and finds the entries that are ours. */
export interface SharedFile<Found = unknown> extends SettingsFile {
  /** What our entries are, for the user. */
  subject: string;
  /** A file that the agent reads in place of this one, whenever it exists. */
  supersededBy?: string;
  shape: z.ZodType<Findings & Found>;
}

export interface McpServer {
  url: string;
  /** A shell command that prints the headers as JSON. */
  headersCommand: string;
}

/** A file that is all ours. */
export interface SkillFile {
  path: string;
  subject: string;
  text: (review: McpServer) => string;
}

/** Worded for the user. */
export type HookStanding = 'trusted' | 'not trusted yet' | 'modified since you trusted it' | `turned off ${string}`;

/** What `install` writes into the files of one of the agent's profiles, and `doctor` looks for there. */
export interface Setup {
  /** `curl` is the command that reaches the daemon, and `haltNotice` the shell word for the reply that it leaves behind. */
  hookEntries(shell: { curl: string; haltNotice: string }): HookEntry[];
  hookFile: (places: Places) => SharedFile<{ commands: FoundHook[] }>;
  /** The variables under which a hook's command uses up no notice. */
  probeEnv?: Record<string, string>;
  /** For an agent that runs a hook only once the user has trusted it. */
  trust?: {
    /** What the user has to do. `variables` go before the agent's command, and choose the profile. */
    step(variables: string): string;
    file(places: Places): SettingsFile;
    /** `paths` are those by which the agent may know its file of hooks, and `content` is that of `file`. */
    standingOf(hook: FoundHook, paths: string[], content: unknown): HookStanding;
  };
  serverEntries(servers: Record<'main' | 'review', McpServer>): Entry[];
  /** `server` is whatever is registered under our name, even by the user. */
  serverFile(places: Places): SharedFile<{ server?: Partial<McpServer> }>;
  /** What the user types to start the review skill. */
  skillCommand: string;
  skillFiles: (places: Places) => [SkillFile, ...SkillFile[]];
}
