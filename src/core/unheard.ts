import { z } from 'zod';

/** The typed messages that no model has heard. Keywords have taken only the plainest rules from them. */
export const Unheard = z.object({
  messages: z.number(),
  cost: z.number().nullable().describe("An estimate in dollars, at the set model's price. Null when that is not known"),
  model: z.enum(['off', 'manual', 'automatic']),
});
export type Unheard = z.infer<typeof Unheard>;
