import { z } from 'zod';

/** The quote comes first, so that the model writes a rule with its grounds before it. */
const Heard = z.strictObject({
  n: z.number(),
  quote: z.string(),
  text: z.string().nullable(),
  kind: z.enum(['rule', 'fact', 'decision']),
  sure: z.boolean(),
  same: z.number().nullish(),
  ends: z.number().nullish(),
  everywhere: z.boolean().optional(),
  check: z.strictObject({ run: z.array(z.string()), edit: z.array(z.string()) }).nullish(),
});
export type Heard = z.infer<typeof Heard>;

export const Hearing = z.strictObject({ heard: z.array(Heard), misread: z.array(z.number()) });
export type Hearing = z.infer<typeof Hearing>;
