import { z } from 'zod';
import { AGENT_NAMES } from './agents.ts';
import { Lesson } from './lesson.ts';
import { SessionSummary } from './summary.ts';
import { Unheard } from './unheard.ts';

export const LessonBrief = Lesson.pick({ id: true, kind: true, status: true, text: true });
export type LessonBrief = z.infer<typeof LessonBrief>;

export const briefOf = ({ id, kind, status, text }: LessonBrief): LessonBrief => ({ id, kind, status, text });

/** One session: what it did, what it was told, and what it taught. */
export const ReportCard = SessionSummary.omit({ setbacks: true }).extend({
  id: z.string(),
  agent: z.enum(AGENT_NAMES),
  /** The project's name. */
  project: z.string(),
  startedAt: z.string(),
  endedAt: z.string(),
  headless: z.boolean(),
  /** False while the session may still go on. */
  complete: z.boolean(),
  lessons: z.object({
    /** What hooks told it. `repeated` marks a pitfall or rule that came up again after it was told. */
    given: z.array(LessonBrief.extend({ verified: z.boolean(), repeated: z.boolean() })),
    /** First seen in this session. */
    learned: z.array(LessonBrief),
    /** Known before, and seen again. */
    seenAgain: z.array(LessonBrief),
    /** Those to which this session gave the last of the evidence that verified them. */
    verified: z.array(LessonBrief),
  }),
  /** An estimate of all that hooks added to its context and its subagents'. */
  injectedTokens: z.number(),
  /** Absent once a model has heard all its messages. */
  unheard: Unheard.optional(),
});
export type ReportCard = z.infer<typeof ReportCard>;

/** Latest first. `next` is the cursor of the following page. */
export const ReportPage = z.object({ sessions: z.array(ReportCard), next: z.string().nullable() });
export type ReportPage = z.infer<typeof ReportPage>;
