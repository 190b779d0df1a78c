import { z } from 'zod';
import { Domain } from './domain.ts';
import { Evidence } from './lesson.ts';

export const TaskType = z.enum(['feature', 'bug', 'refactor', 'test', 'docs', 'research', 'security', 'unknown']);
export type TaskType = z.infer<typeof TaskType>;

export const Complexity = z.enum(['simple', 'moderate', 'complex', 'critical', 'unknown']);
export type Complexity = z.infer<typeof Complexity>;

/** `escalated`: the work ended in the person's hands, because they stopped the agent or it asked them to step in. */
export const SessionOutcome = z.enum(['success', 'partial', 'failed', 'escalated', 'unknown']);

export const LearningValue = z.enum(['low', 'medium', 'high', 'unknown']);
export type LearningValue = z.infer<typeof LearningValue>;

export const Activity = z.object({
  messages: z.number(),
  calls: z.number(),
  commands: z.number(),
  edits: z.number(),
  failures: z.number(),
  interruptions: z.number(),
  commits: z.number(),
});
export type Activity = z.infer<typeof Activity>;

export const Tokens = z.object({
  input: z.number(),
  output: z.number(),
  cacheRead: z.number(),
  cacheWrite: z.number(),
});
export type Tokens = z.infer<typeof Tokens>;

export const Corrections = z.object({
  count: z.number(),
  /** The first few of those that came after the agent had called the work done. */
  afterDone: z.array(Evidence),
});
export type Corrections = z.infer<typeof Corrections>;

/** What is kept of a session for good: enough to pick up its work, and to grade it. */
export const SessionSummary = z.object({
  /** Empty when nothing was said or planned. */
  title: z.string(),
  branch: z.string().nullable(),
  /** Made from commit subjects, finished to-dos and changed files, never from a tool's output. Empty for nothing. */
  accomplished: z.string(),
  unfinished: z.array(z.string()),
  /** Relative to the session's root. Files outside it are left out. */
  filesModified: z.array(z.string()),
  /** Without the pauses in which nobody worked. */
  activeSeconds: z.number(),
  activity: Activity,
  /** For each call that failed, by its id: whether a related call soon worked. */
  setbacks: z.record(z.string(), z.boolean()),
  tokens: Tokens,
  corrections: Corrections,
  subagents: z.array(z.object({ type: z.string(), runs: z.number(), failures: z.number() })),
  taskType: TaskType,
  domain: Domain,
  complexity: Complexity,
  outcome: SessionOutcome,
  /** What in the trace shows the outcome. */
  outcomeReason: z.string(),
  learningValue: LearningValue,
});
export type SessionSummary = z.infer<typeof SessionSummary>;
