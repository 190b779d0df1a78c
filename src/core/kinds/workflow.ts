import { z } from 'zod';

/** A sequence of commands that does one job. */
export const Workflow = z.object({
  kind: z.literal('procedural'),
  name: z.string(),
  /** With the parts that vary as `<parameters>`. */
  steps: z.array(z.string()),
  trigger: z.string(),
  runs: z.number(),
  successes: z.number(),
  /** It ran under one of the user's own skills or commands, so it needs no new one. */
  underSkill: z.boolean(),
});
export type Workflow = z.infer<typeof Workflow>;
