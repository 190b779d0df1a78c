import { z } from 'zod';
import type { Claim } from './claim.ts';

/** A pitfall: a fact about the project or machine that made a call fail. */
export const Gotcha = z.object({
  kind: z.literal('gotcha'),
  issue: z.string(),
  cause: z.string(),
  solution: z.string().nullable(),
  /** A remedy that skips a check, forces or escalates. It is told only once the user approves it. */
  heldBack: z.string().optional(),
  /** A model's prose, written after reading output. It is told only in answer to the same failure, unless the user pins it. */
  explanation: z.string().optional(),
  /** Calls that were spent on it. */
  cost: z.number(),
});
export type Gotcha = z.infer<typeof Gotcha>;

/** A finding's detail. One that was imported, or that a model wrote in prose, has no claim behind it. */
export type ClaimedGotcha = Gotcha & { claim?: Claim };

export const pitfallLine = (issue: string, solution: string | null): string =>
  `${issue}${solution ? `; ${solution}` : ''}.`;
