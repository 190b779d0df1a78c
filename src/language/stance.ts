import { unique } from '../core/collections.ts';
import { remembering } from '../core/remembering.ts';
import { termsOf } from '../core/terms.ts';
import { readClause } from './clause.ts';
import {
  CONDITION_WORDS,
  INSTEAD_OF,
  IS_FORBIDDEN,
  NEGATING_WORDS,
  NOT_ENDING,
  plainWording,
  SCOPE,
  STOP_DOING,
  SWITCH,
  splitAt,
} from './grammar.ts';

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

/** What a word of grammar does to the words after it. */
type Role = keyof typeof GRAMMAR;

interface Word {
  text: string;
  role?: Role;
  /** Empty for grammar and filler. */
  terms: string[];
}

const GRAMMAR = {
  ...CONDITION_WORDS,
  // To skip or forget something is not to do it. Of other languages, only the commonest words are known.
  not: `${NEGATING_WORDS} avoiding skip skipping forget omit
    nunca jamás jamais não pas nicht nie niemals kein keine keinen не никогда нельзя`,
  instead: 'insteadof',
  always: 'always siempre sempre toujours immer всегда',
  pause: ', ; — – ( ) but ， ； . ! 。',
  or: 'or nor',
  to: 'to into than over then',
};
const ROLES = new Map(
  Object.entries(GRAMMAR).flatMap(([role, words]) => words.split(/\s+/).map((word) => [word, role as Role] as const)),
);

/** Words that any rule may have or lack, and mean the same. */
const FILLER = new Set(
  termsOf(`ever use run ensure remember prefer must need keep stick put try pls directly straight instead every each
    time first anymore really new anything something thing important possible allowed`),
);

const SYNONYMS = new Map(
  `lint linter; format formatter; main master; repo repository; doc documentation; folder directory dir; database db
  dependency dep; config configuration; delete remove; add write create; edit modify change touch; pr prs`
    .split(/[;\n]/)
    .flatMap((group) => termsOf(group).map((term, _, [usual = term]) => [term, usual] as const)),
);

/** A search ignores these, but they tell one rule from another: "clean up", `-d`. */
const SIGNIFICANT = new Set(['up', 'out', 'any', 'more', 'no', 'd', 'm', 's', 't']);

type Rewrite = { sample: string; pattern: RegExp; to: string };
const rewrite = (sample: string, from: string, to: string): Rewrite => ({ sample, pattern: new RegExp(from, 'g'), to });

/** Puts a phrase as the one word that stands for it, or drops it. Rows apply in turn, to text in lower case. */
export const REWRITES = [
  rewrite('from now on', `\\b(?:${SCOPE}|make sure|by default)\\b`, ' '),
  rewrite('no, use tabs', '^no[,!.] ', ' '),
  rewrite('moved from npm to bun', `\\b${SWITCH} from ([^,;]{1,40}?) to ([^\\s,;]*\\w)`, 'use $2 insteadof $1 ,'),
  rewrite('we moved to bun', `^we(?:'ve| have)? ${SWITCH} to\\b`, 'use'),
  rewrite('tests go in spec/', '\\b(?:go(?:es)?|lives?|belongs?)(?= (?:in|into|under) )', ''),
  rewrite('never add any comments', '\\bany(?= (?!(?:types?|in|as)\\b)\\w)', ''),
  rewrite('prefer tabs to spaces', `\\b(?:${INSTEAD_OF}|(?:over|to)(?<=\\bprefer [^,;]{1,80} \\w+))\\b`, 'insteadof'),
  rewrite('tabs are banned', `\\b${IS_FORBIDDEN}\\b`, 'is not'),
  rewrite(
    "don't",
    `${NOT_ENDING}\\b|\\b(?:${STOP_DOING}|no longer\\b|stopped(?= using))|不要|不能|不准|禁止|ないで`,
    ' not ',
  ),
  rewrite('tabs for indents', "\\bfor(?= indent)|'(?:s|d|m|ll|re|ve)\\b", ''),
  rewrite('pull requests', '\\bpull request', 'pr'),
  rewrite('tabs - not spaces', ' -+ ', ' ; '),
];

const TOKEN =
  /--?\w[\w=-]*|[.@~/]?[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_+#]|[./:=@]+(?=[\p{L}\p{N}_]))*-?|[,;.!—–()，；。]/gu;
/** Paths, flags and dotted names count only as a whole. */
const LITERAL = /[._/:=@+#~]|^-/;

const wordOf = remembering((token): Word => {
  // The "no" of "no-op" negates nothing.
  const text = token.replace(/-$/, '');
  const role = text === token ? ROLES.get(text) : undefined;
  if (role) return { text, role, terms: [] };
  if (LITERAL.test(text) || SIGNIFICANT.has(text)) return { text, terms: [text] };
  return { text, terms: termsOf(text).flatMap((term) => (FILLER.has(term) ? [] : (SYNONYMS.get(term) ?? term))) };
});

/** A sentence such as "Otherwise CI fails." is only the reason for the one before it. */
const opensAnew = (_: string, rest: string): boolean => readClause(` ${rest}`).said !== '';

function wordsOf(rule: string): Word[] {
  const sentences = splitAt(/(?<=[.!]) |(?<=。)/g, plainWording(rule).toLowerCase(), opensAnew);
  let text = sentences.map((sentence) => readClause(sentence).said).join(' . ');
  for (const { pattern, to } of REWRITES) text = text.replace(pattern, to);
  return (text.match(TOKEN) ?? []).map(wordOf);
}

/** A word of grammar with the terms that follow it. */
interface Span {
  role: Role;
  terms: string[];
  /** The word before it, and its own. */
  after: string;
  word: string;
}

/** "Secrets must never be logged": the subject is part of what is refused. */
const AUXILIARIES = new Set(['should', 'must', 'shall', 'is', 'are', 'can', 'ca', 'may']);
const BEFORE_MEANS = new Set(['use', 'uses', 'using', 'run', 'prefer', 'with', 'via', 'through']);

const isNegation = (span?: Span): boolean => span?.role === 'not' || span?.role === 'instead';
const sorted = (terms: string[]): string[] => (terms.length < 2 ? terms : unique(terms).sort());

function spansOf(words: Word[]): Span[] {
  let span: Span = { role: 'pause', terms: [], after: '', word: '' };
  const spans = [span];
  let after = '';
  for (const { text, role, terms } of words) {
    if (role) {
      span = { role, terms: [], after, word: text };
      spans.push(span);
    } else span.terms.push(...terms);
    after = text;
  }
  return spans;
}

/** "Never npm, yarn or bun": the ban goes on past the comma. */
function continuesList(spans: Span[], at: number): boolean {
  const next = spans.slice(at, at + 8).find(({ word, terms }) => word !== ',' || terms.length > 2);
  return spans[at]?.word === ',' && next?.role === 'or';
}

function readStance(text: string): Stance {
  const words = wordsOf(text);
  const spans = spansOf(words);
  // In "in spec/, not in src/" the places are the very thing chosen.
  const choosesPlace = spans.some((span, at) => isNegation(span) && !span.terms[0] && spans[at + 1]?.role === 'in');
  const wanted: string[] = [];
  const refused: string[][] = [];
  const occasion: string[] = [];
  // The list that takes the next terms, unless a condition is open.
  let side = wanted;
  let when: Role | undefined;
  // Where, in `wanted`, the present clause begins.
  let subject = 0;
  let goal: string | undefined;
  const refuse = (terms: string[] = []): void => {
    refused.push(terms);
    [side, when] = [terms, undefined];
  };

  for (const [at, { role, terms, after, word }] of spans.entries()) {
    const isRefusing = side !== wanted;
    if (role in CONDITION_WORDS && !(role === 'in' && choosesPlace)) when = role;
    else if (role === 'not' && when && word === 'not' && AUXILIARIES.has(after)) occasion.push(`${when}:not`);
    // "Never skip the tests" asks for them.
    else if (role === 'not' && isRefusing && side.length === 0) {
      refused.pop();
      side = wanted;
    } else if (role === 'not' || role === 'instead') refuse(AUXILIARIES.has(after) ? wanted.splice(subject) : []);
    else if (isRefusing && !when && (role === 'or' || continuesList(spans, at))) refuse();
    else if (role === 'to' && side.length > 0) goal ??= terms[0];
    else if (role === 'pause' || role === 'always') [side, when, subject] = [wanted, undefined, wanted.length];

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
  const terms = wordsOf(text).map((word) => word.terms.join('+'));
  const phrases = terms.flatMap((term, at) => {
    const next = terms[at + 1];
    return term && next ? `${refused.includes(next) ? '!' : ''}${term} ${next}` : [];
  });
  return unique(phrases);
});
