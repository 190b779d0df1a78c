import { z } from 'zod';
import { AGENT_NAMES } from '../agents.ts';
import { Status } from '../lesson.ts';
import { Unheard } from '../unheard.ts';
import { type Endpoints, InProject, NoInput } from './endpoint.ts';
import { ModelStatus } from './model.ts';
import { LeftOut } from './steering.ts';

export const Retention = z
  .union([z.enum(['forever', 'with-trace']), z.number()])
  .describe('How long passages are kept for search: for good, as long as the full trace, or so many days');
export type Retention = z.infer<typeof Retention>;

export const DaemonStatus = z.object({
  version: z.string(),
  /** Null when a command answered for itself. */
  daemon: z.object({ pid: z.number(), since: z.string() }).nullable(),
  home: z.string(),
  transcripts: z.string().describe("Claude Code's usual folder. `agents` has all that are read"),
  agents: z.array(
    z.object({
      name: z.enum(AGENT_NAMES),
      isPresent: z.boolean().describe('It is on, and has a folder on this machine'),
      folders: z.array(z.string()).describe("Where each profile's transcripts are read from"),
      sessions: z.number(),
    }),
  ),
  lastReadAt: z.string().nullable(),
  projects: z.number(),
  sessions: z.number(),
  liveSessions: z.number(),
  userMessages: z.number(),
  toolCalls: z.number(),
  skippedLines: z.number(),
  skipped: z.array(z.object({ path: z.string(), count: z.number(), reason: z.string() })),
  lessons: z.record(Status, z.number()),
  experience: z.object({ points: z.number(), reached: z.array(z.number()), next: z.number().nullable() }),
  /** Null while no model is on. */
  model: ModelStatus.nullable(),
  unheard: Unheard,
  history: Retention,
  failedJobs: z.number(),
  jobFailures: z.array(z.object({ type: z.string(), subject: z.string(), attempts: z.number(), error: z.string() })),
  faults: z.array(z.string()),
});
export type DaemonStatus = z.infer<typeof DaemonStatus>;

export const Checkup = z.object({
  isSound: z.boolean().describe("Whether the database passes SQLite's integrity check"),
  unread: z.number().describe('Transcripts that changed minutes ago and have not been read since'),
  deliveries: z
    .object({ sent: z.number(), arrived: z.number() })
    .describe('The latest hook replies that held lessons, and how many of them the transcripts show'),
});
export type Checkup = z.infer<typeof Checkup>;

export const daemonEndpoints = {
  'POST /v1/hook': {
    summary: "Answer one of Claude Code's hooks, given its payload as it is",
    // The agent owns both shapes, which the server fills in.
    input: z.looseObject({}),
    output: z.looseObject({}),
  },
  'POST /v1/hook/codex': {
    summary: "Answer one of Codex's hooks, given its payload as it is",
    input: z.looseObject({}),
    output: z.looseObject({}),
  },
  'POST /v1/sync': {
    summary: 'Return once everything on disk, and every ended session, has been learned from',
    input: NoInput,
    output: DaemonStatus,
  },
  'POST /v1/refold': {
    summary:
      'Derive all lessons again from the stored trace and journal, without reading a transcript or calling a model',
    input: NoInput,
    output: DaemonStatus,
  },
  'GET /v1/status': { summary: 'Counts and health, across all projects', input: NoInput, output: DaemonStatus },
  'GET /v1/progress': {
    summary: 'How far reading, and an upgrade, have got',
    input: NoInput,
    output: z.object({
      bytesRead: z.number(),
      bytesLeft: z.number(),
      sessionsLeft: z.number(),
      upgrade: z
        .number()
        .optional()
        .describe('While a new version learns the history again: the share that is done, from 0 to 1'),
    }),
  },
  'GET /v1/context': {
    summary: 'What a new session would be told as it starts, and at its first `prompt`. Nothing is logged as delivered',
    input: InProject.extend({
      prompt: z.string().optional(),
      agent: z.enum(AGENT_NAMES).optional().describe('By default the first that is installed'),
    }),
    output: z.object({
      project: z.string().nullable(),
      text: z.string(),
      tokens: z.number(),
      lessons: z.array(z.number()),
      leftOut: LeftOut,
    }),
  },
  'GET /v1/checkup': {
    summary: 'The checks of health that are too slow for the status',
    input: NoInput,
    output: Checkup,
  },
} satisfies Endpoints;
