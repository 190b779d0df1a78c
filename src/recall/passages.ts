/** Ranks passages for a question, and picks the part of each that answers it. */
import { sumOf, unique } from '../core/collections.ts';
import type { Passage } from '../core/passage.ts';
import { placedTermsOf, termsOf, USUAL_STRESS } from '../core/terms.ts';
import { oneLine } from '../core/text.ts';

/** BM25's two constants for a session: how soon more passages with a term stop counting, and how much length costs. */
const SATURATION = 3;
const SESSION_LENGTH = 0.9;
/** What one step of stress is worth, as a share of the rarest word. */
const STRESS_SHARE = 0.1;
/** How much the rest of its session counts towards a passage. */
const SESSION_SHARE = 0.7;
const SHORTLISTED_SESSIONS = 20;
const SHORTLISTED_OF_EACH = 20;
/** Two terms so few places apart are said together, and count for this share more. */
const NEAR = 2;
const NEAR_SHARE = 0.25;
const EXCERPT_CHARS = 320;
const LEAD_CHARS = 50;
const LETTERS = 'abcdefghijklmnopqrstuvwxyz'.split('');

/** One word of a question, and the passages that hold it. */
export interface Clue {
  /** Several for a word that is taken for a typo. */
  terms: string[];
  /** Each list is in the order of its ids. */
  holders: { stress: number; passages: number[] }[];
  /** Less than 1 for a guess. */
  trust: number;
  /** It only frames the question, and is no match by itself. */
  isFraming: boolean;
}

/** A session that is searched. A passage's id is its session's `base` and its own number there, from 1 to `size`. */
export interface Shelf {
  base: number;
  size: number;
  /** In terms. */
  length: number;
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
  /** How many of its passages hold the word that is being counted. */
  held: number;
}

const rarity = (holders: number, all: number): number => Math.log(1 + (all - holders + 0.5) / (holders + 0.5));

/** Visits those of `passages` that lie in the sessions. Both lists are in the order of their ids. */
function eachIn(tallies: Tally[], passages: number[], visit: (tally: Tally, number: number) => void): void {
  let at = 0;
  let tally = tallies[at];
  for (const id of passages) {
    while (tally && id > tally.base + tally.size) tally = tallies[++at];
    if (tally && id > tally.base) visit(tally, id - tally.base);
  }
}

/** Adds one word to the scores, and returns its weight. With `onlyAdds`, it counts only where another word matched. */
function count({ holders, trust }: Clue, tallies: Tally[], onlyAdds: boolean): number {
  let [total, length, held, sessions, byChance] = [0, 0, 0, 0, 0];
  for (const tally of tallies) tally.held = 0;
  for (const { passages } of holders) eachIn(tallies, passages, (tally) => tally.held++);
  for (const tally of tallies) {
    total += tally.size;
    length += tally.length;
    held += tally.held;
    if (tally.held > 0) sessions += 1;
  }
  if (held === 0) return trust;
  // A word that names a subject crowds into fewer sessions than chance would have it, and "rather" does not.
  for (const { size } of tallies) byChance += 1 - Math.exp((-held * size) / total);
  const importance = trust * Math.sqrt(Math.max(1, byChance / sessions));

  const ofSession = SESSION_SHARE * importance * rarity(sessions, tallies.length);
  for (const tally of tallies) {
    const relative = 1 - SESSION_LENGTH + (SESSION_LENGTH * tally.length * tallies.length) / length;
    tally.around += (ofSession * tally.held * (SATURATION + 1)) / (tally.held + SATURATION * relative);
  }
  const [usual, step] = [rarity(held, total), STRESS_SHARE * rarity(1, total)];
  for (const { stress, passages } of holders) {
    // Stress is added, where BM25 would multiply: a rare word is not in a long passage by chance.
    const weight = importance * Math.max(usual / 2, usual + step * (stress - USUAL_STRESS));
    eachIn(tallies, passages, (tally, number) => {
      const sum = tally.own[number] ?? 0;
      if (onlyAdds && sum === 0) return;
      tally.own[number] = sum + weight;
      tally.best = Math.max(tally.best, sum + weight);
    });
  }
  return importance * usual;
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
 * The best few passages of the best sessions, and each term's weight.
 * A question's words are often spread over a session, so each counts both for a passage and for its session.
 */
export function weigh(
  clues: Clue[],
  shelves: Shelf[],
  limit: number,
): { candidates: Candidate[]; weights: Map<string, number> } {
  const scores = new Float32Array(sumOf(shelves, ({ size }) => size + 1));
  let used = 0;
  const tallies = shelves.map(({ base, size, length }): Tally => {
    used += size + 1;
    return { base, size, length, own: scores.subarray(used - size - 1, used), around: 0, best: 0, held: 0 };
  });
  const hasSubject = clues.some(({ isFraming }) => !isFraming);
  const weights = new Map<string, number>();
  for (const clue of clues.toSorted((a, b) => Number(a.isFraming) - Number(b.isFraming))) {
    const weight = count(clue, tallies, clue.isFraming && hasSubject);
    for (const term of clue.terms) weights.set(term, weight);
  }
  const candidates = tallies
    .filter(({ best }) => best > 0)
    .sort((a, b) => b.best + b.around - (a.best + a.around) || b.base - a.base)
    .slice(0, SHORTLISTED_SESSIONS + limit)
    .flatMap((tally) => bestIn(tally, Math.max(SHORTLISTED_OF_EACH, limit)));
  return { candidates, weights };
}

/** What a text gains for each two neighbouring terms of the question that it too says together. */
export function nearnessOf(text: string, asked: string[], weightOf: (term: string) => number): number {
  const terms = termsOf(text);
  const areNear = (a: string, b: string): boolean =>
    terms.some((term, at) => term === a && terms.slice(Math.max(0, at - NEAR), at + NEAR + 1).includes(b));
  const gains = asked.map((a, at) => {
    const b = asked[at + 1];
    return b && areNear(a, b) ? NEAR_SHARE * (weightOf(a) + weightOf(b)) : 0;
  });
  return sumOf(gains, (gain) => gain);
}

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
