import { z } from 'zod';

const Citation = z.object({ n: z.number(), quote: z.string() });
export type Citation = z.infer<typeof Citation>;

/** Citations come first, so that the model writes a lesson with its grounds before it. */
const Proposal = z.object({
  citations: z.array(Citation),
  op: z.enum(['ADD', 'UPDATE', 'NOOP']),
  lesson: z.number().nullable(),
});

const Level = z.enum(['low', 'medium', 'high']);

/** What a model must answer. It sets no lengths, which the API does not enforce: code cuts what is too long. */
export const Reflection = z.object({
  session_summary: z.string(),
  episodic: Proposal.extend({
    incident: z.string(),
    context: z.string(),
    resolution: z.string(),
    file: z.string().nullable(),
    severity: Level,
  }).array(),
  semantic: Proposal.extend({
    knowledge: z.string(),
    category: z.enum(['rule', 'fact']),
    confidence: Level,
    snippet: z.string().nullable(),
    check: z.object({ run: z.array(z.string()), edit: z.array(z.string()) }).nullable(),
  }).array(),
  procedural: Proposal.extend({ workflow: z.string(), steps: z.array(z.string()), trigger: z.string() }).array(),
  decisions: Proposal.extend({
    decision: z.string(),
    rationale: z.string(),
    alternatives_considered: z.array(z.string()),
  }).array(),
  gotchas: Proposal.extend({
    issue: z.string(),
    cause: z.string(),
    solution: z.string().nullable(),
    tags: z.array(z.string()),
  }).array(),
  deletions: z.array(z.object({ citations: z.array(Citation), lesson: z.number() })),
});
export type Reflection = z.infer<typeof Reflection>;

export type Item<List extends Exclude<keyof Reflection, 'session_summary'>> = Reflection[List][number];
