import { stemmer } from 'stemmer';
import { remembering } from './remembering.ts';
import { isAscii } from './text.ts';

const STOP_WORDS = new Set(
  `a about after again all also am an and any are as at be because been before being but by can could d did do does
  doing don done for from get got had has have he her here him his how i if in into is it its just let like ll m may me
  might more my no nor not now of ok okay on once only or other our out over please re s she should so some such t than
  that the their them then there these they this those to too up us ve very want was we were what when where which while
  who why will with would yes you your`.split(/\s+/),
);

const UNSPACED_SCRIPT = '\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー';
const RUN = new RegExp(`([${UNSPACED_SCRIPT}]+)|(?:(?![${UNSPACED_SCRIPT}])[\\p{L}\\p{M}\\p{N}])+`, 'gu');
/** Finds the same in most text, many times faster. */
const ASCII_RUN = /[A-Za-z\d]+/g;
/** All that may be part of a run. Most stretches are one word of ASCII, and need no more than this. */
const STRETCH = /[A-Za-z\d\u0080-\uffff]+/g;
const CAMEL_BOUNDARY = /(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const MAX_WORD_CHARS = 64;
const UNSPACED = new RegExp(`[${UNSPACED_SCRIPT}]`, 'u');

/** Raise it when the same text yields other terms or stresses than it did. The history is then indexed again. */
export const TERMS_EDITION = 2;

export const isUnspaced = (text: string): boolean => UNSPACED.test(text);

/** Scripts without spaces have no words to split on; overlapping pairs of characters stand in for them. */
function pairsOf(run: string): string[] {
  const characters = Array.from(run);
  return characters.length === 1 ? characters : characters.slice(1).map((next, index) => `${characters[index]}${next}`);
}

function stemsOfWord(word: string): string[] {
  const parts = word.split(CAMEL_BOUNDARY);
  return (parts.length > 1 ? [word, ...parts] : parts)
    .map((part) => part.toLowerCase())
    .filter((part) => !STOP_WORDS.has(part))
    .map((part) => stemmer(part.normalize('NFD').replace(/[\u0300-\u036f]/g, '')));
}

const stemsOf = (word: string): string[] => (word.length > MAX_WORD_CHARS ? [] : stemsOfWord(word));

function termsOfStretch(stretch: string): string[] {
  if (isAscii(stretch)) return stemsOf(stretch);
  return [...stretch.matchAll(RUN)].flatMap(([run, unspaced]) => (unspaced ? pairsOf(run) : stemsOf(run)));
}

const knownTermsOf = remembering(termsOfStretch);

/** The stems that carry a text's meaning, in order. Identifiers count whole and by their parts. */
export function termsOf(text: string): string[] {
  // All of the history passes through here, and `flatMap` takes several times as long as `forEach`.
  const terms: string[] = [];
  const add = (term: string): number => terms.push(term);
  (text.normalize('NFKC').match(STRETCH) ?? []).forEach((stretch) => {
    (stretch.length > MAX_WORD_CHARS ? termsOfStretch(stretch) : knownTermsOf(stretch)).forEach(add);
  });
  return terms;
}

/** How much a text is about a term: from 1, for a mention in a long text, to a short text that repeats it. */
export const STRESSES = [1, 2, 3, 4, 5, 6];
/** That of one mention in a text of the usual length. */
export const USUAL_STRESS = 3;
const USUAL_TERMS = 40;
/** BM25's two constants: how soon repeats stop counting, and how much length counts against a text. */
const SATURATION = 1.2;
const LENGTH = 0.6;

export interface StressedTerm {
  term: string;
  stress: number;
}

/** Each distinct term of a text, with its stress. */
export function stressesIn(text: string): StressedTerm[] {
  const counts = new Map<string, { term: string; count: number }>();
  termsOf(text).forEach((term) => {
    const counted = counts.get(term);
    if (counted) counted.count += 1;
    else counts.set(term, { term, count: 1 });
  });
  const length = 1 - LENGTH + (LENGTH * counts.size) / USUAL_TERMS;
  return [...counts.values()].map(({ term, count }) => {
    const stress = Math.round((USUAL_STRESS * count * (SATURATION + 1)) / (count + SATURATION * length));
    return { term, stress: Math.min(Math.max(stress, 1), STRESSES.length) };
  });
}

export interface PlacedTerm {
  term: string;
  start: number;
  end: number;
}

/** A text's terms, each with the word or the pair of characters that it comes from. */
export function placedTermsOf(text: string): PlacedTerm[] {
  return [...text.matchAll(isAscii(text) ? ASCII_RUN : RUN)].flatMap(({ 0: run, 1: unspaced, index }) => {
    let from = 0;
    return (unspaced ? pairsOf(run) : [run]).flatMap((word) => {
      const start = index + run.indexOf(word, from);
      from = start - index + 1;
      return termsOf(word).map((term) => ({ term, start, end: start + word.length }));
    });
  });
}

/** Shared terms over all terms: 1 for the same set, 0 for nothing in common. */
export function similarity(a: ReadonlySet<string>, b: ReadonlySet<string>): number {
  let shared = 0;
  for (const term of a) if (b.has(term)) shared += 1;
  return shared === 0 ? 0 : shared / (a.size + b.size - shared);
}
