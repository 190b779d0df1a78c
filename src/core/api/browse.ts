import { z } from 'zod';
import { Kind, Lesson, Origin, Status } from '../lesson.ts';
import { type Endpoints, InProject, wholeNumber } from './endpoint.ts';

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

export const browseEndpoints = {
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
} satisfies Endpoints;
