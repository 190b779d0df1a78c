import { z } from 'zod';
import { Evidence } from './lesson.ts';
import { LessonBrief } from './report.ts';
import { TaskType } from './summary.ts';

/** A share with its counts. `rate` is null while `total` is under `needed`: too little data. */
export const Share = z.object({
  count: z.number(),
  total: z.number(),
  needed: z.number(),
  rate: z.number().nullable(),
});
export type Share = z.infer<typeof Share>;

const Goal = Share.extend({ aim: z.number() });

export const Week = z.object({
  /** Its Monday, in UTC. */
  week: z.string(),
  sessions: z.number(),
  /** Known pitfalls that were met again, each once a session. */
  repeats: z.number(),
  /** Lessons in use that were first seen in it. */
  lessons: z.number(),
  injectedTokens: z.number(),
});
export type Week = z.infer<typeof Week>;

/** Repeats per session in the history's last four weeks, and in the four before. Null for too few sessions. */
export const Trend = z.object({
  /** When the first and the last session of those last four weeks began. Null without sessions. */
  from: z.string().nullable(),
  to: z.string().nullable(),
  recent: z.number().nullable(),
  before: z.number().nullable(),
  needed: z.number(),
});
export type Trend = z.infer<typeof Trend>;

export const Gap = z.object({
  kind: z.enum([
    'late-corrections',
    'repeated-explanation',
    'low-success',
    'escalations',
    'low-confidence',
    'uncovered-task',
  ]),
  /** Null for what concerns no one project. */
  project: z.string().nullable(),
  text: z.string(),
  evidence: z.array(Evidence),
  lessons: z.array(z.number()),
  /** `name` suits a file, and `text` says what the rule, skill or subagent should say or do. */
  suggestion: z.object({ kind: z.enum(['rule', 'skill', 'subagent']), name: z.string(), text: z.string() }),
});
export type Gap = z.infer<typeof Gap>;

export const Insights = z.object({
  projects: z.number(),
  sessions: z.number(),
  /** Pitfalls and rules with evidence in several projects. `lessons` are all that say it. */
  acrossProjects: z.array(
    LessonBrief.extend({
      lessons: z.array(z.number()),
      projects: z.array(z.string()),
      sessions: z.number(),
      /** The latest evidence from each project, and the lesson that holds it. */
      byProject: z.array(
        z.object({ project: z.string(), sessions: z.number(), lesson: z.number(), evidence: Evidence }),
      ),
    }),
  ),
  /** What meeting known pitfalls again has cost each project, the most calls first. `tokens` is an estimate. */
  costliestProjects: z.array(
    z.object({ project: z.string(), sessions: z.number(), repeats: z.number(), calls: z.number(), tokens: z.number() }),
  ),
  /** `calls` were spent on it in its `sessions`, the first included. For one project, both are that project's own. */
  costliestRepeats: z.array(
    LessonBrief.extend({ project: z.string().nullable(), sessions: z.number(), calls: z.number() }),
  ),
  /** Oldest first and without holes, up to the latest session. */
  weeks: z.array(Week),
  trend: Trend,
  /** Of the sessions whose outcome is known. */
  byTaskType: z.array(z.object({ taskType: TaskType, sessions: z.number(), success: Share })),
  /** Of the sessions that used it and whose outcome is known. */
  bySubagent: z.array(z.object({ subagent: z.string(), runs: z.number(), failures: z.number(), success: Share })),
  /** Failures at which a hint was given, and after which a related call soon worked. */
  hintRecovery: Goal,
  /** The uses of lessons used more than three times, and those in which it held. Only sessions that were told count. */
  lessonSuccess: Goal.extend({ lessons: z.number() }),
  /** Milliseconds inside the daemon. The percentiles are null for too few calls. */
  hookLatency: z.array(
    z.object({ hook: z.string(), calls: z.number(), median: z.number().nullable(), p95: z.number().nullable() }),
  ),
  gaps: z.array(Gap),
});
export type Insights = z.infer<typeof Insights>;
