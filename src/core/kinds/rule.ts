import { z } from 'zod';

/** A rule, convention or fact. */
export const Rule = z.object({
  kind: z.literal('semantic'),
  category: z.enum(['rule', 'habit', 'fact']),
});
export type Rule = z.infer<typeof Rule>;

/** A rule as one session gave it. */
export interface RuleSaid extends Rule {
  /** The same for two copies of one message, which count as one saying. */
  request?: string;
}
