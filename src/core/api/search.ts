import { z } from 'zod';
import { Kind, Status } from '../lesson.ts';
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

export const searchEndpoints = {
  'GET /v1/search': {
    summary: 'Find lessons, incidents and sessions by a question, an identifier, a path or an error. Best first',
    input: InProject.extend({ q: z.string().default(''), limit: wholeNumber(1, 200).default(10) }),
    output: z.object({ results: z.array(SearchResult) }),
  },
} satisfies Endpoints;
