import { z } from 'zod';
import { SessionDocument, Skill } from '../documents.ts';
import { HistoryEntry } from '../lesson.ts';
import { type Endpoints, InProject } from './endpoint.ts';

/** `text` is empty for a lesson that is gone. */
export const LessonChange = HistoryEntry.extend({
  lesson: z.number(),
  project: z.string().nullable(),
  text: z.string(),
});
export type LessonChange = z.infer<typeof LessonChange>;

export const GeneratedProject = z.object({
  project: z.string(),
  folder: z.string(),
  /** Relative to `folder`. */
  written: z.array(z.string()),
  removed: z.array(z.string()),
  skills: z.array(Skill),
  subagents: z.array(z.string()),
});
export type GeneratedProject = z.infer<typeof GeneratedProject>;

export const ApplyPlan = z.object({
  root: z.string(),
  /** Paths are relative to `root`. */
  changes: z.array(z.object({ path: z.string(), action: z.enum(['create', 'update', 'remove']), diff: z.string() })),
  skipped: z.array(z.object({ path: z.string(), reason: z.string() })),
  digest: z.string(),
  written: z.boolean(),
});
export type ApplyPlan = z.infer<typeof ApplyPlan>;

export const fileEndpoints = {
  'GET /v1/extraction': {
    summary: 'What one session showed',
    input: z.object({
      session: z
        .string()
        .min(1)
        .describe("A session's id, the start of it, or the absolute path of a watched transcript"),
    }),
    output: SessionDocument,
  },
  'POST /v1/consolidate': {
    summary: 'The changes to lessons since this was last called, oldest first',
    input: InProject.strict(),
    output: z.object({ changes: z.array(LessonChange) }),
  },
  'POST /v1/generate': {
    summary: "Bring the projects' generated files up to date, in saidonce's own home",
    input: InProject.strict(),
    output: z.object({ folder: z.string(), projects: z.array(GeneratedProject) }),
  },
  'POST /v1/apply': {
    summary: "Show how a project's instructions and skills would change, or with `confirm` change them",
    input: InProject.extend({
      undo: z.boolean().default(false).describe('Take back the last apply instead'),
      confirm: z.string().optional().describe('The `digest` of the changes that were shown'),
    }).strict(),
    output: ApplyPlan,
  },
} satisfies Endpoints;
