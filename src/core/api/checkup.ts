import { z } from 'zod';
import { type Endpoints, NoInput } from './endpoint.ts';

export const Checkup = z.object({
  isSound: z.boolean().describe("Whether the database passes SQLite's integrity check"),
  unread: z.number().describe('Transcripts that changed minutes ago and have not been read since'),
  deliveries: z
    .object({ sent: z.number(), arrived: z.number() })
    .describe('The latest hook replies that held lessons, and how many of them the transcripts show'),
});
export type Checkup = z.infer<typeof Checkup>;

export const checkupEndpoints = {
  'GET /v1/checkup': {
    summary: 'The checks of health that are too slow for the status',
    input: NoInput,
    output: Checkup,
  },
} satisfies Endpoints;
