import { remembering } from './remembering.ts';
import { termsOf } from './terms.ts';
import { EVERYWHERE, HENCEFORTH, IN_THIS_PROJECT, plainWording, SWITCH } from './wording.ts';

/** What a word of grammar does to the words after it. */
export type Role = keyof typeof GRAMMAR;

export interface Word {
  text: string;
  role?: Role;
  /** Empty for grammar and filler. */
  terms: string[];
}

const GRAMMAR = {
  not: `not never no dont avoid avoiding skip skipping forget omit
    nunca jamás jamais não pas nicht nie niemals kein keine keinen не никогда нельзя`,
  instead: 'insteadof',
  always: 'always siempre sempre toujours immer всегда',
  pause: ', ; — – ( ) but ， ；',
  end: '. ! 。',
  or: 'or nor',
  because: 'because since otherwise',
  to: 'to into than over then',
  in: 'in for on inside within when whenever while if during',
  before: 'before',
  after: 'after once',
  unless: 'unless without except until',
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

/** Stop words to a search, which here tell one rule from another. */
const TELLING = new Set(['up', 'out', 'any', 'more', 'no', 'd', 'm', 's', 't']);

/** Phrases, each put as the one word that stands for it. They are matched in lower case. */
const PHRASES: [RegExp, string][] = [
  [new RegExp(`\\b(?:${HENCEFORTH}|${EVERYWHERE}|${IN_THIS_PROJECT}|make sure|by default)\\b|^no[,!.] `, 'g'), ' '],
  [new RegExp(`\\b${SWITCH} from ([^,;]{1,40}?) to ([^\\s,;]*\\w)`, 'g'), 'use $2 insteadof $1 ,'],
  [new RegExp(`^we(?:'ve| have)? ${SWITCH} to\\b`), 'use'],
  [/\bno longer\b|\bstopped(?= using)/g, 'not'],
  [/\b(?:(?:go(?:es)?|lives?|belongs?)(?= (?:in|into|under) )|any(?= (?!(?:types?|in|as)\b)\w))/g, ''],
  [/\b(?:instead of|rather than|in place of|(?:over|to)(?<=\bprefer [^,;]{1,80} \w+))\b/g, 'insteadof'],
  [
    /n't\b|(?<=can)not\b|\b(?:stop|quit)(?= \w+ing\b)|\b(?:is|are) (?:forbidden|banned)\b|不要|不能|不准|禁止|ないで/g,
    ' not ',
  ],
  [/\bso (?:that|we|i|you|it|they)\b|, (?:it|they)\b/g, ' because'],
  [/\bfor(?= indent)/g, ''],
  [/'(?:s|d|m|ll|re|ve)\b/g, ''],
  [/\bpull request/g, 'pr'],
  [/ -+ /g, ' ; '],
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
  if (LITERAL.test(text) || TELLING.has(text)) return { text, terms: [text] };
  return { text, terms: termsOf(text).flatMap((term) => (FILLER.has(term) ? [] : (SYNONYMS.get(term) ?? term))) };
});

export function wordsOfRule(text: string): Word[] {
  let said = plainWording(text).toLowerCase();
  for (const [phrase, word] of PHRASES) said = said.replace(phrase, word);
  return (said.match(TOKEN) ?? []).map(wordOf);
}
