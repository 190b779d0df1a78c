import { z } from 'zod';

/** An incident and how it was resolved. */
export const Episode = z.object({
  kind: z.literal('episodic'),
  incident: z.string(),
  context: z.string(),
  resolution: z.string(),
  severity: z.enum(['low', 'medium', 'high']),
});
export type Episode = z.infer<typeof Episode>;
