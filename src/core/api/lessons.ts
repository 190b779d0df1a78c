import { z } from 'zod';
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
    output: Lesson,
  },
  'GET /v1/overview': {
    summary: 'The most repeated pitfalls, rules and habits of each project',
    input: InProject,
    output: Overview,
  },
} satisfies Endpoints;
