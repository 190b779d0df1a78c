import { z } from 'zod';
import { Guard } from '../check.ts';
import { Lesson, Scope, Status } from '../lesson.ts';
import { Change, type Endpoints, InProject, OfLesson, wholeNumber } from './endpoint.ts';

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

export const ChangedLesson = Lesson.extend({ change: Change });
export type ChangedLesson = z.infer<typeof ChangedLesson>;

const ToForget = z.strictObject({
  lesson: wholeNumber(1).optional(),
  session: z.string().min(1).optional().describe("A session's id, or the beginning of it"),
  project: z.string().min(1).optional().describe("A project's name or path"),
  cwd: z.string().optional().describe('What a relative path starts from'),
});

export const Touched = Lesson.pick({ id: true, text: true }).extend({
  note: z.string().describe('In words: how it stands if it goes, and what happens to it if it stays'),
  endsGuard: Guard.shape.mode.optional().describe('The mode of its enforced guard, if that ends'),
});
export type Touched = z.infer<typeof Touched>;

export const Forgetting = z.object({
  lessons: z.array(Touched).describe('The lessons that are erased'),
  sessions: z.array(z.object({ id: z.string(), title: z.string() })).describe('The sessions that are erased'),
  others: z.array(Touched).describe('The lessons that stay, and either change or hold the same words'),
  records: z.number().describe('How many stored records lose text'),
  digest: z.string(),
});
export type Forgetting = z.infer<typeof Forgetting>;

export const steeringEndpoints = {
  'PATCH /v1/lessons/:id': {
    summary: "Change a lesson's text, pin, scope or status, or approve its remedy",
    input: LessonEdit.extend(OfLesson.shape),
    output: ChangedLesson,
  },
  'POST /v1/lessons/:id/undo': {
    summary: "Take back a lesson's latest change, whether it was the user's or automatic, or the one `change`",
    input: OfLesson.extend({ change: wholeNumber(1).optional().describe('The `change` of an earlier reply') }).strict(),
    output: ChangedLesson,
  },
  'GET /v1/lessons/:id/undo': {
    summary: "Say what taking back a lesson's latest change would do",
    input: OfLesson,
    output: z.object({
      possible: z.boolean(),
      status: Status.optional().describe('Where that would return it to, when the change was automatic'),
    }),
  },
  'POST /v1/forget/preview': {
    summary: 'All that forgetting a lesson, a session or a project would take or change. It erases nothing',
    input: ToForget,
    output: Forgetting,
  },
  'POST /v1/forget': {
    summary: 'Erase one lesson, one session or one project for good. This alone cannot be undone',
    input: ToForget.extend({
      digest: z.string().optional().describe("A preview's. Nothing is erased unless that preview still holds"),
    }),
    output: z.object({ lessons: z.number(), sessions: z.number(), endedGuards: z.array(Touched).optional() }),
  },
  'GET /v1/review': {
    summary: 'The best candidates, conflicts and offers that await a decision',
    input: InProject.extend({ limit: wholeNumber(1, 1000).default(10) }),
    output: z.object({ items: z.array(ReviewItem), total: z.number(), leftOut: LeftOut }),
  },
} satisfies Endpoints;
