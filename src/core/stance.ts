import { unique } from './collections.ts';
import { remembering } from './remembering.ts';
import { type Role, type Word, wordsOfRule } from './rule-words.ts';

/** What a rule says, without how it was worded. Each list of terms is sorted. */
export interface Stance {
  wanted: string[];
  /** One list for each thing refused: "never npm or yarn" has two. */
  refused: string[][];
  /** Where or when it applies, each term behind its kind: `in:test`, `before:commit`, `unless:ask`. */
  occasion: string[];
  /** What the order of its words adds, such as the term after "into", which tells "main into dev" from "dev into main". */
  goal?: string;
  /** What it asks the work to be done with: the `yarn` of "install packages with yarn". */
  means: string[];
}

/** A word of grammar with the terms that follow it. */
interface Run {
  role: Role;
  terms: string[];
  /** The word before it, and its own. */
  after: string;
  word: string;
}

/** "Secrets must never be logged": the subject is part of what is refused. */
const AUXILIARIES = new Set(['should', 'must', 'shall', 'is', 'are', 'can', 'ca', 'may']);
const BEFORE_MEANS = new Set(['use', 'uses', 'using', 'run', 'prefer', 'with', 'via', 'through']);
const OCCASIONS = new Set<Role>(['in', 'before', 'after', 'unless']);

const isNegation = (run?: Run): boolean => run?.role === 'not' || run?.role === 'instead';
const sorted = (terms: string[]): string[] => (terms.length < 2 ? terms : unique(terms).sort());

function runsOf(words: Word[]): Run[] {
  let run: Run = { role: 'end', terms: [], after: '', word: '' };
  const runs = [run];
  let isReason = false;
  let after = '';
  for (const { text, role, terms } of words) {
    if (role === 'because' || role === 'end') isReason = role === 'because' && text !== words[0]?.text;
    if (isReason) continue;
    if (role) {
      run = { role, terms: [], after, word: text };
      runs.push(run);
    } else run.terms.push(...terms);
    after = text;
  }
  return runs;
}

/** "Never npm, yarn or bun": the ban goes on past the comma. */
function continuesList(runs: Run[], at: number): boolean {
  const next = runs.slice(at, at + 8).find(({ word, terms }) => word !== ',' || terms.length > 2);
  return runs[at]?.word === ',' && next?.role === 'or';
}

function readStance(text: string): Stance {
  const words = wordsOfRule(text);
  const runs = runsOf(words);
  // In "in spec/, not in src/" the places are the very thing chosen.
  const choosesPlace = runs.some((run, at) => isNegation(run) && !run.terms[0] && runs[at + 1]?.role === 'in');
  const wanted: string[] = [];
  const refused: string[][] = [];
  const occasion: string[] = [];
  let side = wanted;
  let when: Role | undefined;
  let subject = 0;
  let goal: string | undefined;
  const refuse = (terms: string[] = []): void => {
    refused.push(terms);
    [side, when] = [terms, undefined];
  };

  for (const [at, { role, terms, after, word }] of runs.entries()) {
    const isRefusing = side !== wanted;
    if (OCCASIONS.has(role) && !(role === 'in' && choosesPlace)) when = role;
    else if (role === 'not' && when && word === 'not' && AUXILIARIES.has(after)) occasion.push(`${when}:not`);
    // "Never skip the tests" asks for them.
    else if (role === 'not' && isRefusing && side.length === 0) {
      refused.pop();
      side = wanted;
    } else if (role === 'not' || role === 'instead') refuse(AUXILIARIES.has(after) ? wanted.splice(subject) : []);
    else if (isRefusing && !when && (role === 'or' || continuesList(runs, at))) refuse();
    else if (role === 'to' && side.length > 0) goal ??= terms[0];
    else if (role === 'pause' || role === 'end' || role === 'always')
      [side, when, subject] = [wanted, undefined, wanted.length];

    // "Tabs in Go, spaces in YAML": which term goes with which occasion matters.
    if (role === 'in' && occasion[0] && subject > 0) goal ??= `${wanted[0]} ${occasion[0]}`;
    if (when) occasion.push(...terms.map((term) => `${when}:${term}`));
    else side.push(...terms);
  }

  const bans = refused.filter((terms) => terms.length > 0).map(sorted);
  // "Default exports are forbidden", and languages that put the negation last.
  const bansAll = refused.length > 0 && bans.length === 0;
  const means = words.flatMap(({ terms }, at) => (BEFORE_MEANS.has(words[at - 1]?.text ?? '') ? terms : []));
  return {
    wanted: bansAll ? [] : sorted(wanted),
    refused: bansAll ? [sorted(wanted)] : bans,
    occasion: sorted(occasion),
    goal,
    means: bansAll ? [] : sorted(means.filter((term) => wanted.includes(term))),
  };
}

/** Every fold reads the same rules again. */
export const stanceOf = remembering(readStance);

/** The pairs of meaningful words that stand side by side, such as "feature branch", marked when they are refused. */
export const phrasesOf = remembering((text): string[] => {
  const refused = stanceOf(text).refused.flat();
  const terms = wordsOfRule(text).map((word) => word.terms.join('+'));
  const phrases = terms.flatMap((term, at) => {
    const next = terms[at + 1];
    return term && next ? `${refused.includes(next) ? '!' : ''}${term} ${next}` : [];
  });
  return unique(phrases);
});
