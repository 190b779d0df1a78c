import { termsOf } from '../core/terms.ts';

export const MAX_QUERY_CHARS = 10_000;

/** Activation halves with each link, and travels this many. */
const SPREAD = 0.5;
const STEPS = 2;
const SEEDS = 3;
const MIN_ACTIVATION = 0.15;
/** Below this share of the best match, a result shares only a stray word with the query. */
const MIN_SCORE = 0.15;

/** Words that frame a question ("how did we fix the … problem"). They help to rank, but alone they are no match. */
export const FRAMING = new Set(termsOf('fix solve resolve handle problem issue decide happen'));

export interface Match<Item> {
  item: Item;
  /** BM25, which can only be compared within one index. */
  score: number;
  terms: string[];
}

export interface Ranked<Item> {
  item: Item;
  score: number;
}

/** Scores from 0 to 1. The share of the query that a match holds counts most, and is the same in every index. */
export function rankMatches<Item>(
  query: string[],
  matches: Match<Item>[],
  weightOf: (item: Item) => number,
): Ranked<Item>[] {
  const bestScore = Math.max(...matches.map(({ score }) => score));
  const subject = query.filter((term) => !FRAMING.has(term));
  const onSubject = matches.filter(({ terms }) => subject.length === 0 || subject.some((term) => terms.includes(term)));
  return onSubject.map(({ item, score, terms }) => {
    const coverage = query.filter((term) => terms.includes(term)).length / query.length;
    return { item, score: coverage * (0.5 + (0.5 * score) / bestScore) * weightOf(item) };
  });
}

export function bestFirst<Item>(ranked: Ranked<Item>[]): Ranked<Item>[] {
  const sorted = ranked.toSorted((a, b) => b.score - a.score);
  return sorted.filter(({ score }) => score >= (sorted[0]?.score ?? 0) * MIN_SCORE);
}

/** The lessons that the best matches lead to by their links, most strongly activated first. */
export function spreadFrom(matches: Ranked<number>[], linksOf: (id: number) => number[]): Ranked<number>[] {
  const reached = new Set(matches.map(({ item }) => item));
  const linked: Ranked<number>[] = [];
  let front = matches.slice(0, SEEDS);
  for (let step = 0; step < STEPS; step += 1) {
    const activation = new Map<number, number>();
    for (const { item, score } of front) {
      const links = linksOf(item).filter((id) => !reached.has(id));
      for (const id of links)
        activation.set(id, (activation.get(id) ?? 0) + (score * SPREAD) / Math.sqrt(links.length));
    }
    front = [...activation].map(([item, score]) => ({ item, score })).filter(({ score }) => score >= MIN_ACTIVATION);
    for (const { item } of front) reached.add(item);
    linked.push(...front);
  }
  return linked.sort((a, b) => b.score - a.score);
}
