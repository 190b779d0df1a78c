import { z } from 'zod';
import { Mode } from '../check.ts';
import { Lesson } from '../lesson.ts';
import { type Endpoints, InProject, wholeNumber } from './endpoint.ts';
import { Backtest } from './guards.ts';

/** `guards` are the rules that are enforced. */
export const TeamKind = z.enum(['rules', 'pitfalls', 'guards']);
export type TeamKind = z.infer<typeof TeamKind>;

export const Offer = z.object({
  id: z.string().describe('Names this very change, so that nothing else is accepted in its place'),
  change: z.enum(['add', 'change', 'remove']),
  kind: Lesson.shape.kind,
  text: z.string(),
  agent: Lesson.shape.agent.describe('The only agent that would be told it'),
  contradicts: z.array(Lesson.pick({ id: true, text: true })).describe("The user's rules that say the opposite"),
  guard: z.object({ mode: Mode, backtest: Backtest }).nullable(),
});
export type Offer = z.infer<typeof Offer>;

const InCheckout = InProject.extend({ cwd: z.string().describe('With no `project`: a folder of the checkout') });
const OfferIds = z.array(z.string()).default([]);

export const teamEndpoints = {
  'GET /v1/team': {
    summary: "How the repository's team file differs from what was last decided, with a backtest of each guard",
    input: InCheckout,
    output: z.object({
      file: z.string(),
      exists: z.boolean(),
      offers: z.array(Offer),
      mistakes: z.array(z.string()).describe('The lines that could not be read'),
    }),
  },
  'POST /v1/team': {
    summary: 'Accept or decline offers of the team file',
    input: InCheckout.extend({ accept: OfferIds, decline: OfferIds }).strict(),
    output: z.object({ accepted: z.array(Lesson), declined: z.number() }),
  },
  'POST /v1/team/export': {
    summary: 'Show how the team file would change with the picked lessons, or with `confirm` change it',
    input: InCheckout.extend({
      kinds: z.array(TeamKind).default([]),
      ids: z.array(wholeNumber(1)).default([]),
      confirm: z.string().optional().describe('The `digest` of the change that was shown'),
    }).strict(),
    output: z.object({
      file: z.string(),
      added: z.array(z.string()),
      removed: z.array(z.string()),
      withheld: z.array(z.object({ id: z.number(), reason: z.string() })),
      digest: z.string(),
      written: z.boolean(),
    }),
  },
} satisfies Endpoints;
