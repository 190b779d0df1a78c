/** The one way in which a query finds lessons, for `query`, the page and MCP alike. */
import { unique, uniqueBy } from '../../core/collections.ts';
import type { Card } from '../../core/lesson.ts';
import { termsOf } from '../../core/terms.ts';
import { bestFirst, MAX_QUERY_CHARS, type Ranked, rankMatches } from '../../recall/search.ts';
import type { LessonFilter } from '../../store/lessons.ts';
import type { Store } from '../../store/store.ts';

const MAX_TERMS = 64;
/** Two letters are a word of their own, such as PR, more often than the start of one. */
const HALF_TYPED = /^[a-z]{3,}$/i;
const MAX_COMPLETIONS = 8;
const WEIGHTS = { candidate: 0.8, seenOnce: 0.8 };

/** Of lessons that match alike, the one that came up most often is the likeliest answer. */
const weightOf = ({ status, frequency }: Card): number =>
  (status === 'candidate' ? WEIGHTS.candidate : 1) * WEIGHTS.seenOnce ** (1 / frequency);

export const queryTerms = (query: string): string[] =>
  unique(termsOf(query.slice(0, MAX_QUERY_CHARS))).slice(0, MAX_TERMS);

/** Ids, best first: the lesson that the query names, and those with its words. A lone word that none has may be half typed. */
export function matchingLessons(store: Store, query: string, filter: LessonFilter, limit: number): Ranked<number>[] {
  function holding(terms: string[]): Ranked<number>[] {
    const matches = store.search
      .lessons(terms, filter, limit)
      .map(({ card, score, terms: own, context }) => ({ item: card, score, terms: [...own, ...context] }));
    return bestFirst(rankMatches(terms, matches, weightOf)).map(({ item, score }) => ({ item: item.id, score }));
  }

  const typed = query.trim();
  const named = store.lessons.find(Number(/^\[?#?(\d{1,15})\]?$/.exec(typed)?.[1] ?? 0));
  const isWanted = named && store.lessons.list(filter, named.id - 1, 1)[0]?.id === named.id;
  const found = [...(isWanted ? [{ item: named.id, score: 1 }] : []), ...holding(queryTerms(typed))];
  if (found.length > 0 || !HALF_TYPED.test(typed)) return uniqueBy(found, ({ item }) => item);
  return holding(store.search.termsStartingWith(typed.toLowerCase(), MAX_COMPLETIONS));
}
