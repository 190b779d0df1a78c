import { termsOf } from './terms.ts';
import { anyOf, EVERYWHERE, HENCEFORTH, IN_THIS_PROJECT, plainWording } from './wording.ts';

/** What a rule says, without how it was worded. Each list of terms is sorted. */
export interface Stance {
  wanted: string[];
  /** One list for each thing refused: "never npm or yarn" has two. */
  refused: string[][];
  /** Where or when it applies, each term behind its kind: `in:test`, `before:commit`, `unless:ask`. */
  occasion: string[];
}

const NEGATIONS = `not never no dont avoid avoiding stop quit skip skipping forget omit nor
  nunca jamás jamais não pas nicht nie niemals kein keine keinen non mai не никогда нельзя`;

/** What each word of grammar does to the words after it. */
const GRAMMAR = new Map(
  Object.entries({
    negate: NEGATIONS,
    contrast: 'instead-of',
    part: ', ; . ! — – ( ) but ， ； 。',
    list: 'or',
    reason: 'because since otherwise cause bc so-that',
    in: 'in for on inside within when whenever while if during',
    before: 'before',
    after: 'after once',
    unless: 'unless without except until',
  }).flatMap(([role, words]) => words.split(/\s+/).map((word) => [word, role] as const)),
);

/** Words that any rule may have or lack, and mean the same. */
const FILLER = new Set(
  termsOf(`always ever use run ensure remember prefer must need keep stick please pls directly straight
    instead every each time first anymore really put try new anything something thing important
    possible default allowed`),
);

const SYNONYMS = new Map(
  `lint linter; format formatter; main master; repo repository; doc documentation; folder directory dir
  dependency dep; config configuration; delete remove; add write create; edit modify change touch; indent indentation; database db`
    .split(/[;\n]/)
    .flatMap((group) => termsOf(group).map((term, _, [usual = term]) => [term, usual] as const)),
);

/** Stop words to a search, which here tell one rule from another. */
const TELLING = new Set(['up', 'out', 'any']);

const REWRITES: [RegExp, string][] = [
  [new RegExp(`\\b(?:${HENCEFORTH}|${EVERYWHERE}|${IN_THIS_PROJECT})\\b`, 'gi'), ' '],
  [/\b(?:instead of|rather than|in place of|as opposed to)\b/gi, 'instead-of'],
  [/\b(prefer|favou?r)\b([^,;]{1,80}?) (?:over|to) (?!use\b)/gi, '$1$2 instead-of '],
  [/^no[,!.] /i, ''],
  [/n't\b|\b(?<=can|do)not\b/gi, ' not'],
  [/\bso (?:that|we|i|you|it|they)\b/gi, 'so-that'],
  [/\bpull request/gi, 'pr'],
  [/\bPRs\b/gi, 'pr'],
  [/\bmake sure\b|\b(?:go(?:es)?|lives?|belongs?)(?= (?:in|into|under) )/gi, ''],
  [/\bprior to\b/gi, 'before'],
  [/\b(?:any|all)(?= (?!(?:types?|in|as)\b)\w)/gi, ''],
  [/ -+ /g, ' ; '],
];

/** A ban that follows its subject, or whose words have no spaces to be found by. */
const BAN_AS_A_WHOLE = new RegExp(
  `\\b(?:is|are) (?:forbidden|banned|prohibited)\\b|${anyOf('不要, 不能, 不准, 不得, 禁止, ないで, 지 ?마')}`,
);
/** "Secrets must never be logged": the subject is part of what is refused. */
const AUXILIARIES = new Set('should must shall do does is are ca can may will wo to'.split(' '));

const TOKEN =
  /instead-of|so-that|(?:--?|[.@~/])?[\p{L}\p{N}_](?:[\p{L}\p{M}\p{N}_+#]|[./:=@]+(?=[\p{L}\p{N}_]))*|[,;.!—–()，；。]/gu;
const LITERAL = /[._/:=@+#~]|^-/;
const MAX_REMEMBERED = 50_000;

/** Every fold reads the same rules, and rules share most of their words. */
function remembering<Value>(compute: (text: string) => Value): (text: string) => Value {
  const known = new Map<string, Value>();
  return (text) => {
    if (known.size >= MAX_REMEMBERED) known.clear();
    const value = known.get(text) ?? compute(text);
    known.set(text, value);
    return value;
  };
}

/** Paths, flags and dotted names count only as a whole. */
const meaningOf = remembering((word): string[] =>
  LITERAL.test(word) || TELLING.has(word)
    ? [word]
    : termsOf(word).flatMap((term) => (FILLER.has(term) ? [] : (SYNONYMS.get(term) ?? term))),
);

function wordsOf(text: string): string[] {
  const rewritten = REWRITES.reduce((rest, [pattern, by]) => rest.replace(pattern, by), plainWording(text));
  return (
    rewritten
      .toLowerCase()
      .replace(/(?<=\p{L})-(?=\p{L})(?<!instead-|so-|(?:^|[\s`])--?[\w-]{1,40}-)/gu, ' ')
      .match(TOKEN) ?? []
  );
}

const sorted = (terms: string[]): string[] => (terms.length < 2 ? terms : [...new Set(terms)].sort());
const isOccasion = (role = ''): boolean => ['in', 'before', 'after', 'unless'].includes(role);

function readStance(text: string): Stance {
  const words = wordsOf(text);
  const roles = words.map((word) => GRAMMAR.get(word));
  // In "in test/, not in src/" the places are the very thing chosen.
  const choosesPlace = roles.some((role, at) => (role === 'negate' || role === 'contrast') && roles[at + 1] === 'in');
  const wanted: string[] = [];
  const refused: string[][] = [];
  const occasion: string[] = [];
  let ban: string[] | undefined;
  let when: string | undefined;
  let partStart = 0;
  const refuse = (terms: string[] = []): string[] => {
    refused.push(terms);
    return terms;
  };

  for (const [at, word] of words.entries()) {
    const role = roles[at];
    if (role === 'reason' && wanted.length + refused.length > 0) break;
    if (role === 'part') {
      const continuesList = word === ',' && roles.slice(at + 2, at + 6).includes('list') && !roles[at + 1];
      ban = ban && continuesList ? refuse() : undefined;
      when = undefined;
      partStart = wanted.length;
    } else if (role === 'negate' && when && (when !== 'in' || word === 'not') && roles[at + 1] !== 'in') {
      occasion.push(`${when}:not`);
    } else if (role === 'negate' && ban?.length === 0) {
      // "Never skip the tests" asks for them.
      refused.pop();
      ban = undefined;
    } else if (role === 'negate' || role === 'contrast') {
      const hasSubject = role === 'negate' && AUXILIARIES.has(words[at - 1] ?? '') && words[at - 2] !== 'and';
      ban = refuse(hasSubject ? wanted.splice(partStart) : []);
      when = undefined;
    } else if (role === 'list' && ban?.length && !when) ban = refuse();
    else if (isOccasion(role)) when = role === 'in' && choosesPlace ? when : role;
    else if (word === 'always' || word === 'only') when = undefined;
    else if (!role)
      for (const term of meaningOf(word)) (when ? occasion : (ban ?? wanted)).push(when ? `${when}:${term}` : term);
  }

  const bans = refused.filter((terms) => terms.length > 0).map(sorted);
  if (bans.length === 0 && (refused.length === 1 || BAN_AS_A_WHOLE.test(text)))
    return { wanted: [], refused: [sorted(wanted)], occasion: sorted(occasion) };
  return { wanted: sorted(wanted), refused: bans, occasion: sorted(occasion) };
}

export const stanceOf = remembering(readStance);

/** The pairs of meaningful words that stand side by side, such as "feature branch", marked when they are refused. */
export const phrasesOf = remembering((text): string[] => {
  const refused = new Set(stanceOf(text).refused.flat());
  const terms = wordsOf(text).map((word) => (GRAMMAR.has(word) ? '' : meaningOf(word).join('+')));
  const isBan = stanceOf(text).wanted.length === 0;
  const phrases = terms.flatMap((term, at) => {
    const next = terms[at + 1];
    return term && next ? `${isBan || refused.has(next) ? '!' : ''}${term} ${next}` : [];
  });
  return [...new Set(phrases)];
});
