import { unique, uniqueBy } from '../core/collections.ts';
import type { Card } from '../core/lesson.ts';
import { baseName, parentPath } from '../core/paths.ts';
import { termsOf } from '../core/terms.ts';
import { type Message, tell } from './message.ts';

const MAX_LESSONS = 3;
const MAX_PROMPT_CHARS = 2000;
const MAX_TERMS = 40;
const SEARCHED_TERMS = 8;
const MIN_SHARED_TERMS = 2;
/** The share of a lesson's terms that a prompt must hold. What tells a story needs a closer match than a warning. */
const MIN_SHARE: Record<Card['kind'], number> = {
  semantic: 0.4,
  gotcha: 0.4,
  procedural: 0.4,
  decision: 0.6,
  episodic: 0.6,
};

/** People say what they want first, and paste the rest. */
export const termsOfPrompt = (prompt: string): string[] =>
  unique(termsOf(prompt.slice(0, MAX_PROMPT_CHARS))).slice(0, MAX_TERMS);

/** The rarest terms that any lesson holds: they find the matches, at a fraction of the cost of all. */
export function rarestOf(terms: string[], lessonsWith: (term: string) => number): string[] {
  return terms
    .map((term) => ({ term, count: lessonsWith(term) }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => a.count - b.count)
    .slice(0, SEARCHED_TERMS)
    .map(({ term }) => term);
}

/** The folders that a whole project lies in are in half of its prompts, so of a path only the end can show a match. */
function withoutFolders(terms: string[], paths: string[] = []): string[] {
  const [folders, ends] = [termsOf(paths.map(parentPath).join(' ')), termsOf(paths.map(baseName).join(' '))];
  return terms.filter((term) => ends.includes(term) || !folders.includes(term));
}

/** A lesson, and the distinct terms of its line. */
interface Found {
  card: Card;
  terms: string[];
}

/** Code frames these in words of its own. A pitfall that is not worth a briefing needs its subject named. */
const needsCue = ({ kind, origin, rank }: Card): boolean =>
  origin === 'observed' && kind !== 'semantic' && (kind !== 'gotcha' || rank === 0);

function isAbout(prompt: ReadonlySet<string>, { card, terms }: Found): boolean {
  const { cues, kind, facts } = card;
  if (cues.map(termsOf).some((cue) => cue.length > 0 && cue.every((term) => prompt.has(term)))) return true;
  if (needsCue(card)) return false;
  const shared = withoutFolders(terms, facts?.paths).filter((term) => prompt.has(term)).length;
  return shared >= Math.min(MIN_SHARED_TERMS, terms.length) && shared / terms.length >= MIN_SHARE[kind];
}

export interface PromptRequest {
  terms: string[];
  /** Lessons that were learned in another terminal since this context began. */
  news: Card[];
  /** Lessons that a search for the prompt found, best first. */
  found: Found[];
  /** False for what is no use to this agent, such as what its own instruction files say. */
  needs: (card: Card) => boolean;
}

/** Usually nothing. The cards are those that the context has not heard. */
export function promptMessage({ terms, news, found, needs }: PromptRequest): Message {
  const prompt = new Set(terms);
  const matching = found.filter((each) => isAbout(prompt, each)).map(({ card }) => card);
  const cards = [...news.toSorted((a, b) => b.rank - a.rank), ...matching];
  return tell(uniqueBy(cards.filter(needs), ({ text }) => text).slice(0, MAX_LESSONS));
}
