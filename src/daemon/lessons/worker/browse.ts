import type { Parsed } from '../../../core/api/index.ts';
import { LessonLine, type LessonPage, type Order } from '../../../core/api/lessons.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { compareText } from '../../../core/text.ts';
import type { LessonFilter } from '../../../store/lessons.ts';
import type { Store } from '../../../store/store.ts';
import { matchingLessons } from '../matching.ts';

const ORDERS: Record<Order, (a: Lesson, b: Lesson) => number> = {
  frequent: (a, b) => Number(b.pinned) - Number(a.pinned) || b.frequency - a.frequency || ORDERS.recent(a, b),
  recent: (a, b) => compareText(b.lastSeen, a.lastSeen),
  newest: (a, b) => compareText(b.firstSeen, a.firstSeen),
};

function matching(store: Store, filter: LessonFilter, lessons: Lesson[], query: string): Lesson[] {
  const byId = new Map(lessons.map((lesson) => [lesson.id, lesson]));
  return matchingLessons(store, query, filter, lessons.length).flatMap(({ item }) => byId.get(item) ?? []);
}

/** `project` is a project's id, or `EVERYWHERE`. */
export function browse(
  store: Store,
  { project, q, status, kind, origin, order, offset, limit }: Parsed<'GET /v1/browse'> & { project: string },
): LessonPage {
  const filter = { project, kind, origin };
  const sorted = store.lessons.list(filter).sort(ORDERS[order]);
  const found = q.trim() ? matching(store, filter, sorted, q) : sorted;
  const byStatus = groupBy(found, (lesson) => lesson.status);
  const wanted = status ? (byStatus.get(status) ?? []) : found;
  return {
    lessons: wanted.slice(offset, offset + limit).map((lesson) => LessonLine.parse(lesson)),
    total: wanted.length,
    byStatus: Object.fromEntries([...byStatus].map(([each, { length }]) => [each, length])),
  };
}
