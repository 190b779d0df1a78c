import { z } from 'zod';
import { Kind } from '../lesson.ts';
import { ModelSettings } from '../model-settings.ts';
import { type Endpoints, InProject, NoInput, wholeNumber } from './endpoint.ts';

/** Money is in US dollars, and a day is a day in UTC. */
export const ModelStatus = z.object({
  enabled: z.literal(true),
  name: z.string(),
  spentToday: z.number(),
  dailyCap: z.number(),
  capReached: z.boolean().describe('The daemon is waiting because the next call could pass the cap'),
  queued: z.number().describe('Sessions that wait to be reflected on'),
  lastFailure: z.object({ at: z.string(), message: z.string() }).nullable().describe('Null once a call has succeeded'),
});
export type ModelStatus = z.infer<typeof ModelStatus>;

export const ReflectionCounts = z.object({
  enabled: z.boolean(),
  sessions: z.number().describe('Sessions that were reflected on'),
  messages: z.number().describe('Typed messages that were heard'),
  added: z.number(),
  updated: z.number(),
  deleted: z.number(),
  dropped: z.number().describe('Proposals that the checks refused'),
  failed: z.number().describe('Requests whose call failed. They stay queued'),
  queued: z.number(),
  cost: z.number(),
  stopped: z.string().nullable().describe('Why it ended early, such as the daily cap'),
});
export type ReflectionCounts = z.infer<typeof ReflectionCounts>;

/** What became of one thing that a model proposed. */
export const Verdict = z.object({
  kind: Kind.nullable(),
  op: z.enum(['ADD', 'UPDATE', 'DELETE', 'NOOP']),
  proposed: z.string(),
  outcome: z.enum(['active', 'candidate', 'updated', 'deleted', 'known', 'dropped']),
  reason: z.string(),
  lesson: z.number().nullable().describe('The lesson that it became, or bears on'),
  text: z.string().nullable().describe('As it would be stored'),
  quote: z.string().nullable(),
});
export type Verdict = z.infer<typeof Verdict>;

export const ModelCall = z.object({
  at: z.string(),
  session: z.string(),
  model: z.string(),
  cost: z.number().describe('When the tokens are null, the most that it can have been'),
  inputTokens: z.number().nullable(),
  outputTokens: z.number().nullable(),
  outcome: z.string().describe('`ok`, `unsettled`, or the kind of failure'),
  failure: z.string().nullable(),
});
export type ModelCall = z.infer<typeof ModelCall>;

export const LedgerDay = z.object({
  day: z.string(),
  calls: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  cost: z.number(),
});
export type LedgerDay = z.infer<typeof LedgerDay>;

export const ModelReport = z.object({
  status: ModelStatus.nullable(),
  settings: ModelSettings,
  waiting: z.string().nullable().describe('Why queued sessions are not being sent'),
  days: z.array(LedgerDay).describe('The latest first'),
  calls: z.array(ModelCall).describe('The latest few'),
});
export type ModelReport = z.infer<typeof ModelReport>;

export const ModelBacklog = z.object({
  sessions: z.number().describe('To be reflected on'),
  messages: z.number().describe('To be heard'),
  requests: z.number(),
  inputTokens: z.number().describe('Estimated from a sample of them'),
  sample: z
    .object({ session: z.string(), text: z.string() })
    .nullable()
    .describe('The latest one, as it would be sent'),
});
export type ModelBacklog = z.infer<typeof ModelBacklog>;

export const ModelTrial = z.object({
  session: z.string(),
  summary: z.string(),
  cost: z.number(),
  verdicts: z.array(Verdict),
});
export type ModelTrial = z.infer<typeof ModelTrial>;

export const RequestKind = z.enum(['listen', 'reflect', 'vet', 'check']);
export type RequestKind = z.infer<typeof RequestKind>;

export const ModelRequest = z.object({
  id: z.string(),
  kind: RequestKind,
  prompt: z.string().describe('The whole text: the instructions, then the records'),
  schema: z.record(z.string(), z.unknown()).describe('The JSON Schema of the reply'),
});
export type ModelRequest = z.infer<typeof ModelRequest>;

export const Answered = z.object({
  kind: RequestKind,
  summary: z.string().describe('What was kept and dropped, in plain words, a line for each'),
  verdicts: z.array(Verdict),
  sessionSummary: z
    .string()
    .nullable()
    .describe("The model's account of a session that it reflected on. It is not stored"),
});
export type Answered = z.infer<typeof Answered>;

export const modelEndpoints = {
  'GET /v1/model': { summary: "The model's settings and ledger", input: NoInput, output: ModelReport },
  'POST /v1/model': {
    summary: 'Turn the model on, which gives failed sessions a fresh start, or off, which ends a call in progress',
    input: z.strictObject({ enabled: z.boolean() }),
    output: ModelReport,
  },
  'GET /v1/model/backlog': {
    summary: 'What a model would be sent. Nothing is sent',
    input: NoInput,
    output: ModelBacklog,
  },
  'GET /v1/model/requests': {
    summary:
      'The work that waits for a model, whether or not one is on, in the order to do it. Nothing is sent anywhere',
    input: InProject.extend({ kind: RequestKind.optional(), limit: wholeNumber(1, 1000).default(10) }),
    output: z.object({ requests: z.array(ModelRequest), total: z.number().describe('Those beyond `limit` too') }),
  },
  'POST /v1/model/requests/:id': {
    summary:
      'Answer a request, and learn what was kept and dropped. A reply off its schema gets 400, and the work stays',
    input: z.strictObject({ id: z.string().min(1), reply: z.record(z.string(), z.unknown()) }),
    output: Answered,
  },
  'POST /v1/model/try': {
    summary: 'Reflect on a whole session, and tell what would be kept and dropped. Only the spending is stored',
    input: z.strictObject({ session: z.string().min(1) }),
    output: ModelTrial,
  },
  'POST /v1/reflect': {
    summary: 'Have the model do the work that waits, under the daily cap. With no model on, does nothing',
    input: InProject.extend({
      session: z.string().min(1).optional().describe('Only this session, eligible or not: its id or the start of it'),
    }).strict(),
    output: ReflectionCounts,
  },
} satisfies Endpoints;
