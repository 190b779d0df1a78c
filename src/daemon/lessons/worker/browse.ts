import type { Parsed } from '../../../core/api/index.ts';
import { LessonLine, type LessonPage, type Order } from '../../../core/api/lessons.ts';
import { groupBy, unique } from '../../../core/collections.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { termsOf } from '../../../core/terms.ts';
import { compareText } from '../../../core/text.ts';
import { bestFirst, rankMatches } from '../../../recall/search.ts';
import type { LessonFilter } from '../../../store/lessons.ts';
import type { Store } from '../../../store/store.ts';

const MAX_TERMS = 64;

const ORDERS: Record<Order, (a: Lesson, b: Lesson) => number> = {
  frequent: (a, b) => Number(b.pinned) - Number(a.pinned) || b.frequency - a.frequency || ORDERS.recent(a, b),
  recent: (a, b) => compareText(b.lastSeen, a.lastSeen),
  newest: (a, b) => compareText(b.firstSeen, a.firstSeen),
};

/** The lesson with that id, those that hold the query as it is, which finds a word half typed, and then its words. */
function matching(store: Store, filter: LessonFilter, lessons: Lesson[], query: string): Lesson[] {
  const id = Number(/^\[?#?(\d+)\]?$/.exec(query)?.[1]);
  const terms = unique(termsOf(query)).slice(0, MAX_TERMS);
  const matches = store.search
    .lessons(terms, filter, lessons.length)
    .map(({ card, ...match }) => ({ item: card.id, ...match }));
  const byId = new Map(lessons.map((lesson) => [lesson.id, lesson]));
  const typed = query.toLowerCase();
  return unique([
    ...lessons.filter((lesson) => lesson.id === id || lesson.aliases.includes(id)),
    ...lessons.filter(({ text }) => text.toLowerCase().includes(typed)),
    ...bestFirst(rankMatches(terms, matches, () => 1)).flatMap(({ item }) => byId.get(item) ?? []),
  ]);
}

/** `project` is a project's id, or `EVERYWHERE`. */
export function browse(
  store: Store,
  { project, q, status, kind, origin, order, offset, limit }: Parsed<'GET /v1/browse'> & { project: string },
): LessonPage {
  const filter = { project, kind, origin };
  const sorted = store.lessons.list(filter).sort(ORDERS[order]);
  const found = q.trim() ? matching(store, filter, sorted, q.trim()) : sorted;
  const byStatus = groupBy(found, (lesson) => lesson.status);
  const wanted = status ? (byStatus.get(status) ?? []) : found;
  return {
    lessons: wanted.slice(offset, offset + limit).map((lesson) => LessonLine.parse(lesson)),
    total: wanted.length,
    byStatus: Object.fromEntries([...byStatus].map(([each, { length }]) => [each, length])),
  };
}
