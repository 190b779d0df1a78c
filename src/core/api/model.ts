import { z } from 'zod';
import { type Endpoints, InProject } from './endpoint.ts';

/** Money is in US dollars, and a day is a day in UTC. */
export const ModelStatus = z.object({
  enabled: z.literal(true),
  name: z.string(),
  spentToday: z.number(),
  dailyCap: z.number(),
  queued: z.number().describe('Sessions that wait to be reflected on'),
  lastFailure: z.object({ at: z.string(), message: z.string() }).nullable().describe('Null once a call has succeeded'),
});
export type ModelStatus = z.infer<typeof ModelStatus>;

export const ReflectionCounts = z.object({
  enabled: z.boolean(),
  sessions: z.number().describe('Sessions that were reflected on'),
  added: z.number(),
  updated: z.number(),
  deleted: z.number(),
  dropped: z.number().describe('Proposals that the checks refused'),
  failed: z.number().describe('Sessions whose call failed. They stay queued'),
  queued: z.number(),
  cost: z.number(),
  stopped: z.string().nullable().describe('Why it ended early, such as the daily cap'),
});
export type ReflectionCounts = z.infer<typeof ReflectionCounts>;

export const modelEndpoints = {
  'POST /v1/reflect': {
    summary: 'Have the model reflect on what is new and eligible, under the daily cap. With no model on, does nothing',
    input: InProject.extend({
      session: z.string().min(1).optional().describe('Only this session, eligible or not: its id or the start of it'),
    }),
    output: ReflectionCounts,
  },
} satisfies Endpoints;
