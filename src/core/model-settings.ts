import { z } from 'zod';

export const ANTHROPIC_URL = 'https://api.anthropic.com';

const price = (of: string): z.ZodDefault<z.ZodNullable<z.ZodNumber>> =>
  z
    .number()
    .min(0)
    .nullable()
    .default(null)
    .describe(`Dollars for a million ${of} tokens; null for the built-in price`);

export const ModelSettings = z.strictObject({
  enabled: z
    .boolean()
    .default(false)
    .describe('Send typed messages and excerpts of sessions to a model. See `saidonce model enable`'),
  automatic: z
    .boolean()
    .default(true)
    .describe('Send all work as it comes up, not only that of sessions which you name'),
  backend: z.enum(['api', 'claude']).default('api').describe('The Messages API, or your own `claude -p`'),
  name: z
    .string()
    .regex(/^\w\S*$/, 'Expected the name of a model')
    .default('claude-haiku-5-5')
    .describe('The model'),
  baseUrl: z
    .url({ protocol: /^https?$/ })
    .default(ANTHROPIC_URL)
    .describe('The server that is asked'),
  client: z.string().min(1).default('claude').describe('The program that the `claude` backend runs'),
  dailyCap: z.number().min(0).default(1).describe('The most to spend in a day (UTC), in dollars'),
  inputPrice: price('input'),
  outputPrice: price('output'),
  minMessages: z
    .int()
    .min(1)
    .default(10)
    .describe('Typed messages that make a session worth reflecting on without a correction or a confirmed fix'),
  timeoutSeconds: z.number().positive().max(3600).default(120).describe('How long a call may take'),
});
export type ModelSettings = z.infer<typeof ModelSettings>;
