import { z } from 'zod';

/** A rule, convention or fact. */
export const Rule = z.object({
  kind: z.literal('semantic'),
  category: z.enum(['rule', 'habit', 'fact']),
});
export type Rule = z.infer<typeof Rule>;
