import { z } from 'zod';
import { Lesson, Scope, Status } from '../lesson.ts';
import { type Endpoints, InProject, OfLesson, wholeNumber } from './endpoint.ts';

export const LessonEdit = z.strictObject({
  text: z.string().optional(),
  pinned: z.boolean().optional().describe('A pinned lesson leads the briefing, and never fades or is retired'),
  scope: Scope.optional(),
  status: Status.optional(),
  approved: z.boolean().optional().describe('Lets a held-back remedy be told'),
});
export type LessonEdit = z.infer<typeof LessonEdit>;

export const ReviewItem = z.object({
  type: z.enum(['conflict', 'habit', 'candidate', 'remedy', 'global']),
  question: z.string(),
  lesson: Lesson,
  /** The lesson that it conflicts with, or its twins in other projects. */
  others: z.array(Lesson),
  /** A choice is made by sending each of its edits to `PATCH /v1/lessons/:id`. */
  choices: z.array(
    z.object({
      name: z.enum(['keep', 'drop', 'global', 'both']),
      label: z.string(),
      edits: z.array(LessonEdit.extend({ id: z.number() })),
    }),
  ),
});
export type ReviewItem = z.infer<typeof ReviewItem>;

export const LeftOut = z
  .array(Lesson.pick({ id: true, text: true }))
  .describe("The active rules for which the project's briefing has no room, best first");
export type LeftOut = z.infer<typeof LeftOut>;

export const steeringEndpoints = {
  'PATCH /v1/lessons/:id': {
    summary: "Change a lesson's text, pin, scope or status, or approve its remedy",
    input: LessonEdit.extend(OfLesson.shape),
    output: Lesson,
  },
  'POST /v1/lessons/:id/undo': {
    summary: "Take back a lesson's latest change, whether it was the user's or automatic",
    input: OfLesson.strict(),
    output: Lesson,
  },
  'POST /v1/forget': {
    summary: 'Erase one lesson, one session or one project for good. This alone cannot be undone',
    input: z.strictObject({
      lesson: wholeNumber(1).optional(),
      session: z.string().min(1).optional().describe("A session's id, or the beginning of it"),
      project: z.string().min(1).optional().describe("A project's name or path"),
      cwd: z.string().optional().describe('What a relative path starts from'),
    }),
    output: z.object({ lessons: z.number(), sessions: z.number() }),
  },
  'GET /v1/review': {
    summary: 'The best candidates, conflicts and offers that await a decision',
    input: InProject.extend({ limit: wholeNumber(1, 1000).default(10) }),
    output: z.object({ items: z.array(ReviewItem), total: z.number(), leftOut: LeftOut }),
  },
} satisfies Endpoints;
