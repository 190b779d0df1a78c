import { z } from 'zod';
import { Kind, Status } from '../lesson.ts';
import { Ending, Passage, Speaker, Turn } from '../passage.ts';
import { type Endpoints, InProject, wholeNumber } from './endpoint.ts';

const Found = z.object({
  text: z.string(),
  project: z.string().nullable(),
  at: z.string(),
  score: z.number(),
  /** It does not match by itself, but is linked to a lesson that does. */
  linked: z.boolean(),
});

export const SearchResult = z.discriminatedUnion('type', [
  Found.extend({ type: z.literal('lesson'), id: z.number(), kind: Kind, status: Status }),
  Found.extend({ type: z.literal('session'), id: z.string() }),
]);
export type SearchResult = z.infer<typeof SearchResult>;

const Day = z.iso.date('must be a day such as 2026-03-01').optional();

export const HistoryQuery = z.object({
  q: z.string().default(''),
  speaker: Speaker.optional().describe("`tool` gives errors, and `assistant` the agent's replies, commands and edits"),
  since: Day.describe("The first day, in the daemon's time zone"),
  until: Day.describe('The last day'),
  limit: wholeNumber(1, 200).default(10),
});
export type HistoryQuery = z.output<typeof HistoryQuery>;

export const Scene = z.object({
  id: z.string(),
  session: z.string(),
  agent: Passage.shape.agent,
  project: z.string().nullable(),
  turns: z.array(Turn).describe('In order: what the user last said, and the passage among its neighbours'),
  ending: Ending.nullable(),
  resume: z.string().nullable().describe('The command that resumes the session, while its transcript is there'),
});
export type Scene = z.infer<typeof Scene>;

export const searchEndpoints = {
  'GET /v1/search': {
    summary: 'Find lessons, incidents and sessions by a question, an identifier, a path or an error. Best first',
    input: InProject.extend({ q: z.string().default(''), limit: wholeNumber(1, 200).default(10) }),
    output: z.object({ results: z.array(SearchResult) }),
  },
  'GET /v1/history': {
    summary: 'Find passages of past sessions: messages, replies, commands, errors and edited paths. Best first',
    input: InProject.extend(HistoryQuery.shape),
    output: z.object({
      results: z.array(Passage),
      unindexed: z.number().describe('Sessions that the index has yet to catch up with'),
    }),
  },
  'GET /v1/history/:id': {
    summary: 'Get a passage with the turns around it',
    input: z.object({ id: z.string() }),
    output: Scene,
  },
} satisfies Endpoints;
