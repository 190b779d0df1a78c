/** A passage is one thing that was said or done in a session, as a search shows it. */

import { z } from 'zod';
import { AGENT_NAMES } from './agents.ts';

export const Speaker = z.enum(['user', 'assistant', 'tool']);
export type Speaker = z.infer<typeof Speaker>;

export const Turn = z.object({
  id: z.string().describe("The start of its session's id and its number there, such as `3f2a9c1e:41`"),
  at: z.string(),
  speaker: Speaker,
  kind: z.enum(['message', 'title', 'plan', 'command', 'edit', 'error']),
  bySubagent: z.boolean(),
  text: z.string(),
});
export type Turn = z.infer<typeof Turn>;

export const Ending = z.object({
  edited: z.array(z.string()).describe('The files that were changed in between'),
  command: z.string().describe('The command that then worked'),
});
export type Ending = z.infer<typeof Ending>;

export const Passage = Turn.extend({
  session: z.string(),
  agent: z.enum(AGENT_NAMES).optional(),
  project: z.string().nullable(),
  marks: z.array(z.tuple([z.number(), z.number()])).describe('Where each match in `text` starts and ends, in UTF-16'),
  ending: Ending.nullable().describe('For an error: what ended it, if the session shows that'),
});
export type Passage = z.infer<typeof Passage>;
