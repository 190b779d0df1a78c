/** Ranks passages for a question, and picks the part of each that answers it. */
import { sumOf, unique } from '../core/collections.ts';
import type { Passage } from '../core/passage.ts';
import { placedTermsOf, termsOf } from '../core/terms.ts';
import { oneLine } from '../core/text.ts';

/** BM25's two constants: how soon more passages with a term stop counting, and how much length counts against one. */
const SATURATION = 3;
const SESSION_LENGTH = 0.9;
const PASSAGE_LENGTH = 0.4;
const USUAL_TERMS = 40;
/** How much the rest of its session counts towards a passage. */
const SESSION_SHARE = 0.5;
const SHORTLISTED_SESSIONS = 60;
const SHORTLISTED_OF_EACH = 20;
const EXCERPT_CHARS = 320;
const LEAD_CHARS = 50;
const LETTERS = [...'abcdefghijklmnopqrstuvwxyz'];

/** One word of a question, and the passages that hold it, in the order of their ids. */
export interface Clue {
  /** Several for a word that is taken for a typo. */
  terms: string[];
  passages: number[];
  /** Less than 1 for a guess. */
  trust: number;
  /** It only frames the question, and is no match by itself. */
  isFraming: boolean;
}

/** A session that is searched. A passage's id is its session's `base` and its own number there, from 1 to `size`. */
export interface Shelf {
  base: number;
  size: number;
}

export interface Candidate {
  id: number;
  /** For the words that it holds, and for those that its session does. */
  own: number;
  around: number;
}

/** One session's scores. Typed arrays keep a question of common words fast. */
interface Tally extends Shelf {
  own: Float32Array;
  around: number;
  best: number;
}

const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));

/** The part of `passages` that lies in each session, as a range of indexes. Both lists are in the order of their ids. */
function runsIn(passages: number[], tallies: Tally[]): { tally: Tally; from: number; to: number }[] {
  let at = 0;
  return tallies.flatMap((tally) => {
    while ((passages[at] ?? Infinity) <= tally.base) at += 1;
    const from = at;
    while ((passages[at] ?? Infinity) <= tally.base + tally.size) at += 1;
    return at > from ? { tally, from, to: at } : [];
  });
}

/** Adds one word to the scores, and returns its weight. With `onlyAdds`, it counts only where another word matched. */
function count({ passages, trust }: Clue, tallies: Tally[], onlyAdds: boolean): number {
  const runs = runsIn(passages, tallies);
  const [total, holders] = [sumOf(tallies, ({ size }) => size), sumOf(runs, ({ from, to }) => to - from)];
  // A word that names a subject crowds into fewer sessions than chance would have it, and "rather" does not.
  const byChance = sumOf(tallies, ({ size }) => 1 - Math.exp((-holders * size) / total));
  const importance = trust * Math.sqrt(Math.max(1, byChance / runs.length || 1));
  const weight = importance * rarity(holders, total);
  for (const { tally, from, to } of runs) {
    const length = 1 - SESSION_LENGTH + (SESSION_LENGTH * tally.size * tallies.length) / total;
    const strength = ((to - from) * (SATURATION + 1)) / (to - from + SATURATION * length);
    tally.around += SESSION_SHARE * importance * rarity(runs.length, tallies.length) * strength;
    for (let at = from; at < to; at += 1) {
      const number = (passages[at] ?? 0) - tally.base;
      const sum = tally.own[number] ?? 0;
      if (onlyAdds && sum === 0) continue;
      tally.own[number] = sum + weight;
      tally.best = Math.max(tally.best, sum + weight);
    }
  }
  return weight;
}

function bestIn({ base, own, around }: Tally, limit: number): Candidate[] {
  const least = own.toSorted().at(-limit) ?? 0;
  const candidates: Candidate[] = [];
  own.forEach(
    (score, number) => score > 0 && score >= least && candidates.push({ id: base + number, own: score, around }),
  );
  return candidates.sort((a, b) => b.own - a.own).slice(0, limit);
}

/**
 * The best few passages of the best sessions, judged before their lengths are looked up, and each term's weight.
 * A question's words are often spread over a session, so each counts both for a passage and for its session.
 */
export function weigh(
  clues: Clue[],
  shelves: Shelf[],
  limit: number,
): { candidates: Candidate[]; weights: Map<string, number> } {
  const scores = new Float32Array(sumOf(shelves, ({ size }) => size + 1));
  let used = 0;
  const tallies = shelves.map(({ base, size }): Tally => {
    used += size + 1;
    return { base, size, own: scores.subarray(used - size - 1, used), around: 0, best: 0 };
  });
  const hasSubject = clues.some(({ isFraming }) => !isFraming);
  const weights = new Map<string, number>();
  for (const clue of clues.toSorted((a, b) => Number(a.isFraming) - Number(b.isFraming))) {
    const weight = count(clue, tallies, clue.isFraming && hasSubject);
    for (const term of clue.terms) weights.set(term, weight);
  }
  const candidates = tallies
    .filter(({ best }) => best > 0)
    .sort((a, b) => b.best + b.around - (a.best + a.around))
    .slice(0, SHORTLISTED_SESSIONS + limit)
    .flatMap((tally) => bestIn(tally, Math.max(SHORTLISTED_OF_EACH, limit)));
  return { candidates, weights };
}

/** A long passage holds more words by chance. `length` is in distinct terms. */
export const scoreOf = ({ own, around }: Candidate, length: number): number =>
  own / (1 + PASSAGE_LENGTH * Math.log(Math.max(1, length / USUAL_TERMS))) + around;

/** The terms of all that is one slip of the hand away from a word. */
export function slipsOf(word: string): string[] {
  const spellings = Array.from({ length: word.length + 1 }, (_, at) => {
    const [before, after] = [word.slice(0, at), word.slice(at)];
    return [
      before + after.slice(1),
      before + after.slice(1, 2) + after.slice(0, 1) + after.slice(2),
      ...LETTERS.flatMap((letter) => [before + letter + after, before + letter + after.slice(1)]),
    ];
  });
  return unique(termsOf(spellings.flat().join(' ')));
}

/** The stretch of a text that holds most of what was asked for, on one line, with its matches marked. */
export function excerptOf(whole: string, weightOf: (term: string) => number): Pick<Passage, 'text' | 'marks'> {
  const text = oneLine(whole);
  const hits = placedTermsOf(text).filter(({ term }) => weightOf(term) > 0);
  const worthFrom = (first: number): number => {
    const limit = (hits[first]?.start ?? 0) + EXCERPT_CHARS - LEAD_CHARS;
    const terms = new Set<string>();
    for (let at = first, hit = hits[at]; hit && hit.end <= limit; hit = hits[++at]) terms.add(hit.term);
    return sumOf(terms, weightOf);
  };
  const worths = hits.map((_, index) => worthFrom(index));
  const best = hits[worths.indexOf(Math.max(...worths))]?.start ?? 0;

  const earliest = Math.max(0, Math.min(best - LEAD_CHARS, text.length - EXCERPT_CHARS));
  const start = earliest === 0 ? 0 : boundaryIn(text, earliest, best);
  const latest = start + EXCERPT_CHARS;
  const end = latest >= text.length ? text.length : boundaryIn(text, latest, latest + LEAD_CHARS);
  const lead = start > 0 ? '…' : '';
  const marks: Passage['marks'] = [];
  for (const hit of hits.filter((each) => each.start >= start && each.end <= end)) {
    const [from, to] = [hit.start - start + lead.length, hit.end - start + lead.length];
    const last = marks.at(-1);
    if (last && from <= last[1]) last[1] = Math.max(last[1], to);
    else marks.push([from, to]);
  }
  return { text: `${lead}${text.slice(start, end).trimEnd()}${end < text.length ? '…' : ''}`, marks };
}

/** Where the next word starts, or in a text without spaces, the next character. */
function boundaryIn(text: string, from: number, limit: number): number {
  const word = text.indexOf(' ', from - 1) + 1;
  return word > 0 && word <= limit ? word : from + Number(/[\udc00-\udfff]/.test(text[from] ?? ''));
}
