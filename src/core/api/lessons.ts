import { z } from 'zod';
import { Bundle } from '../bundle.ts';
import { Kind, Lesson, Origin, Scope, Status } from '../lesson.ts';
import { type Endpoints, InProject, OfLesson, wholeNumber } from './endpoint.ts';

const Highlights = z.object({
  habits: z.array(Lesson),
  pitfalls: z.array(Lesson),
  rules: z.array(Lesson),
  active: z.number(),
  candidates: z.number(),
});
export type Highlights = z.infer<typeof Highlights>;

export const Overview = z.object({
  projects: z.array(Highlights.extend({ name: z.string(), sessions: z.number(), lastActive: z.string().nullable() })),
  everywhere: Highlights,
});
export type Overview = z.infer<typeof Overview>;

export const LessonLine = Lesson.pick({
  id: true,
  kind: true,
  status: true,
  scope: true,
  project: true,
  text: true,
  frequency: true,
  verified: true,
  pinned: true,
  lastSeen: true,
});
export type LessonLine = z.infer<typeof LessonLine>;

export const Order = z.enum(['frequent', 'recent', 'newest']);
export type Order = z.infer<typeof Order>;

export const LessonPage = z.object({
  lessons: z.array(LessonLine),
  /** How many match, of the wanted status and of each. */
  total: z.number(),
  byStatus: z.partialRecord(Status, z.number()),
});
export type LessonPage = z.infer<typeof LessonPage>;

export const AddedRule = Lesson.extend({
  superseded: z
    .array(Lesson.pick({ id: true, text: true }))
    .optional()
    .describe('The rules that it ended, if any'),
});
export type AddedRule = z.infer<typeof AddedRule>;

export const lessonEndpoints = {
  'GET /v1/lessons': {
    summary: "List lessons with their evidence, by id. A project's list includes the global lessons",
    input: InProject.extend({
      status: z.enum([...Status.options, 'all']).default('active'),
      kind: Kind.optional(),
      origin: Origin.optional(),
      cursor: wholeNumber(0).optional().describe('The `next` of the page before'),
      limit: wholeNumber(1, 1000).default(200),
    }),
    output: z.object({ lessons: z.array(Lesson), next: z.string().nullable() }),
  },
  'GET /v1/lessons/:id': { summary: 'Get one lesson, by its id or an alias', input: OfLesson, output: Lesson },
  'POST /v1/lessons': {
    summary: 'Add an active rule. Outside any project it is global',
    input: InProject.extend({ text: z.string(), scope: Scope.optional() }).strict(),
    output: AddedRule,
  },
  'GET /v1/overview': {
    summary: 'The most repeated pitfalls, rules and habits of each project',
    input: InProject,
    output: Overview,
  },
  'GET /v1/browse': {
    summary: 'Page through lessons without their evidence: filtered, searched, sorted and counted',
    input: InProject.extend({
      q: z.string().max(10_000).default('').describe('With a query the best match comes first, whatever the `order`'),
      status: Status.optional(),
      kind: Kind.optional(),
      origin: Origin.optional(),
      order: Order.default('frequent'),
      offset: wholeNumber(0).default(0),
      limit: wholeNumber(1, 200).default(50),
    }),
    output: LessonPage,
  },
  'GET /v1/export': {
    summary: "The lessons in use, for another machine or person. One project's export leaves the global lessons out",
    input: InProject.extend({
      evidence: z.enum(['true', 'false']).default('false').describe('Include quotes from transcripts'),
    }),
    output: Bundle,
  },
  'POST /v1/import': {
    summary: 'Take in an export. Its lessons go to their own projects, or all to `project`',
    input: InProject.extend({
      bundle: Bundle,
      activate: z.boolean().default(false).describe('Skip the review'),
    }).strict(),
    output: z.object({ added: z.number(), known: z.number(), activated: z.number() }),
  },
} satisfies Endpoints;
