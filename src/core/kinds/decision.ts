import { z } from 'zod';

export const Decision = z.object({
  kind: z.literal('decision'),
  decision: z.string(),
  rationale: z.string(),
  alternatives: z.array(z.string()),
});
export type Decision = z.infer<typeof Decision>;
