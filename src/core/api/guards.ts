import { z } from 'zod';
import { Guard, Mode, Scorecard } from '../check.ts';
import { Lesson } from '../lesson.ts';
import { Change, type Endpoints, InProject, OfLesson } from './endpoint.ts';

export const Stated = Lesson.pick({ id: true, text: true, origin: true, status: true, project: true, source: true });
export type Stated = z.infer<typeof Stated>;

const Example = z.string().nullable().describe('A made-up call that the check would stop. Null if it can stop none');

export const GuardReport = Stated.extend({
  ...Guard.shape,
  /** The check as one line that can be edited and sent back, and in words. */
  notation: z.string(),
  meaning: z.string(),
  example: Example,
  scorecard: Scorecard,
  suggestion: z.enum(['enforce', 'relax']).nullable(),
});
export type GuardReport = z.infer<typeof GuardReport>;

const MaybeGuard = z.object({ guard: GuardReport.nullable().describe('Null for a rule that is only advice') });

/** A past call that a check catches. */
export const Breach = z.object({
  session: z.string(),
  at: z.string(),
  /** The command, or the tool and its file. */
  call: z.string(),
  /** What the user made of it, where the history shows that. */
  reaction: z.enum(['objected', 'asked']).nullable(),
  quote: z.string().optional(),
});
export type Breach = z.infer<typeof Breach>;

export const Backtest = z.object({
  notation: z.string(),
  meaning: z.string(),
  example: Example,
  sessions: z.number(),
  chances: z.number(),
  /** The calls that it would have stopped, and how many of them the user objected to or had asked for. */
  stopped: z.number(),
  objected: z.number(),
  asked: z.number(),
  /** The latest of those calls, latest first. */
  calls: z.array(Breach),
  /** Other tools in the history that do the same job, and that the check does not see. */
  unguarded: z.array(z.object({ tool: z.string(), calls: z.number() })),
});
export type Backtest = z.infer<typeof Backtest>;

const Wording = z.object({ id: z.number(), text: z.string(), source: z.string().optional() });
export type Wording = z.infer<typeof Wording>;

export const Audit = z.object({
  files: z.array(
    z.object({
      path: z.string(),
      rules: z.number(),
      others: z.array(z.string()).describe('What else the file says, which was read as no instruction'),
    }),
  ),
  /** The most often broken first. */
  checked: z.array(GuardReport.extend({ calls: z.array(Breach) })),
  unchecked: z.array(Stated),
  duplicates: z.array(z.array(Wording)),
  contradictions: z.array(z.array(Wording)),
});
export type Audit = z.infer<typeof Audit>;

const Notation = z.string().max(4000).describe('A check as one line, such as `run: git commit; on: main`');

export const guardEndpoints = {
  'GET /v1/guards': {
    summary: 'List the rules in use that have a check, with their modes and scorecards',
    input: InProject,
    output: z.object({ guards: z.array(GuardReport) }),
  },
  'GET /v1/guards/:id': { summary: "Get a lesson's guard", input: OfLesson, output: MaybeGuard },
  'GET /v1/guards/:id/backtest': {
    summary: "Replay a lesson's check, or another to try in its place, over the history. Changes nothing",
    input: OfLesson.extend({ check: Notation.optional() }).strict(),
    output: Backtest,
  },
  'PATCH /v1/guards/:id': {
    summary: "Set a guard's mode or check. The check `none` makes the rule advice, and `auto` compiles it again",
    input: OfLesson.extend({ mode: Mode.optional(), check: Notation.optional() }).strict(),
    output: MaybeGuard.extend({ change: Change }),
  },
  'POST /v1/audit': {
    summary: 'Import the rules of the instruction files, which stay untouched, and hold all rules against the history',
    input: InProject.strict(),
    output: Audit,
  },
} satisfies Endpoints;
