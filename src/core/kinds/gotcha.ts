import { z } from 'zod';
import type { FailureClass } from '../failure-class.ts';

/** A pitfall: a fact about the project or machine that made a call fail. */
export const Gotcha = z.object({
  kind: z.literal('gotcha'),
  issue: z.string(),
  cause: z.string(),
  solution: z.string().nullable(),
  /** A remedy that skips a check, forces or escalates. It is told only once the user approves it. */
  heldBack: z.string().optional(),
  /** Calls that were spent on it. */
  cost: z.number(),
});
export type Gotcha = z.infer<typeof Gotcha>;

/** Why a call failed. Different commands and wordings of one cause have one key. */
export interface Diagnosis {
  key: string;
  failureClass: FailureClass;
}
