/** The words of grammar. Whatever reads a sentence takes them from here, as patterns to build into its own. */

/** A pattern for any of these words or phrases, given apart by commas or line breaks. Each may be a pattern itself. */
export function anyOf(phrases: string): string {
  const alternatives = phrases.split(/,\s|\n/).map((phrase) => phrase.trim());
  return `(?:${alternatives.filter(Boolean).join('|')})`;
}

/** Finds any of the phrases as whole words, in any case. */
export const wordsLike = (phrases: string): RegExp => new RegExp(`(?<![\\w-])${anyOf(phrases)}(?!\\w)`, 'i');

/** Matches a text that opens with any of the phrases. */
export const openingWith = (phrases: string): RegExp => new RegExp(`^${anyOf(phrases)}(?![\\w'-])`, 'i');

/** With typographic apostrophes, spaces and marks of emphasis made plain, so that patterns need only one spelling. */
export function plainWording(text: string): string {
  return text
    .replace(/[‘’´]/g, "'")
    .replace(/\p{Zs}/gu, ' ')
    .replaceAll('\u2011', '-')
    .replace(/(?<![^\s(])(\*{1,3})(\p{L}[^*`/\n]{0,200}?)(?<=\S)\1(?![^\s.,:;!?)])/gu, '$2');
}

/** Without the `**` of Markdown, also around code and paths, where `plainWording` leaves it. A glob keeps its own. */
export const unbolded = (text: string): string =>
  text.replace(/(?<![\w/*`])\*\*(?![/*])|(?<![/*])\*\*(?![\w/*`])/g, '');

const QUOTED = /`[^`]{1,200}`|"[^"]{1,400}"|“[^”]{1,400}”/g;

/** The text with what it quotes blotted out, at the same length, so that no pattern finds words there. */
export const masked = (text: string): string =>
  text.replace(QUOTED, (quoted) => `\`${'x'.repeat(quoted.length - 2)}\``);

/** Splits outside quotations. `mayEnd` can keep a part going past a separator. */
export function splitAt(separator: RegExp, text: string, mayEnd?: (part: string, rest: string) => boolean): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const { index, 0: found } of masked(text).matchAll(separator)) {
    const end = index + found.length;
    if (mayEnd && !mayEnd(text.slice(start, end), text.slice(end))) continue;
    parts.push(text.slice(start, index));
    start = end;
  }
  return [...parts, text.slice(start)].map((part) => part.trim()).filter(Boolean);
}

/** The words that negate, apart from those that end in "n't". */
export const NEGATING_WORDS = 'not never no avoid';
/** The ending that negates a verb, as in "don't", "dont" and "cannot". */
export const NOT_ENDING = String.raw`(?:n't|(?<=can)not|(?<=\b(?:do|does|did|is|was|ca|wo|should|must))nt)`;
/** Any negation, wherever it stands. */
export const NEGATION = String.raw`(?:${NEGATING_WORDS.replaceAll(' ', '|')}|\w+${NOT_ENDING}s?)`;

export const DO_NOT = "(?:do not|don'?t)";
export const NEVER = `(?:never|${DO_NOT})(?:,? ever)?`;
export const MUST_NOT = "(?:must|should|shall|may)(?: not| never|n't)";
export const STOP_DOING = String.raw`(?:stop|quit)(?= \w+ing\b)`;
/** Forbids what follows it. */
export const BAN = `(?:${NEVER}|${MUST_NOT}|${STOP_DOING}|avoid|no(?: more)?)`;
/** Forbids what stands before it. */
export const IS_FORBIDDEN = '(?:is|are) (?:strictly )?(?:forbidden|banned|prohibited|not allowed)';
export const INSTEAD_OF = '(?:instead of|rather than|in place of)';

/** The words that say where or when a rule applies, by kind. */
export const CONDITION_WORDS = {
  in: 'in for on inside within when whenever while if during',
  before: 'before',
  after: 'after once',
  unless: 'unless without except until',
};
export const CONDITION = `(?:${Object.values(CONDITION_WORDS).join(' ').replaceAll(' ', '|')})`;

/** Says that a rule holds from here on. */
export const HENCEFORTH = anyOf(`from now on(?:wards?)?, from here on(?: out)?, from this point (?:on|forward)
  (?:going|moving) forwards?, henceforth, in (?:the )?future, ^for (?:the )?future(?: reference| sessions)?, next time
  as a (?:general )?(?:rule(?: of thumb)?|principle|practice|policy)`);

/** Says that a rule holds for the person, whatever the project. */
export const IN_ALL_PROJECTS = anyOf(`everywhere, globally, no matter (?:the|which|what) (?:project|repo)
  (?:in|for|across|on) (?:all|any|every)(?: one)?(?: of)?(?: my| our)? (?:project|repo|repositor(?:y|ie)|codebase)s?(?: of mine)?
  across (?:projects|repos)`);

/** Says that a rule is the project's own. */
export const IN_THIS_PROJECT =
  '(?:in|for|on|across|throughout) (?:this|our) (?:repo|repository|monorepo|project|code ?base|team|workspace)';

export const SCOPE = `(?:${HENCEFORTH}|${IN_THIS_PROJECT}|${IN_ALL_PROJECTS})`;

/** Says that one choice has replaced another: "switched from yarn to bun". */
export const SWITCH = '(?:switched|moved|migrated)(?: over| away)?';

const ONE_OFF =
  wordsLike(`for now, for the (?:moment|time being), (?:just )?this (?:one )?(?:time|once), just once, as a one-off
  (?:for|in|on|with|during) this (?:one|case|task|session|change|fix|pr|commit|run|step|ticket|issue|conversation|chat)
  (?:just|only) (?:for )?(?:this|here|today), for today, today only, today(?=[.!,]|$), right now, temporar(?:y|ily), as an exception
  make an exception, exceptionally, (?:not|\\w+n't)\\b[^.,;]{0,40} yet, until (?:i|we) (?:say|tell|finish)
  por ahora, esta vez, por enquanto, desta vez, pour l'instant, cette fois, diesmal, vorerst, на этот раз`);
const ONE_OFF_UNSPACED = /这次|這次|暂时|暫時|今回|とりあえず|이번만|일단/;

/** An order for this occasion only, which is an exception to rules and never one itself. */
export function isOneOff(message: string): boolean {
  // "Temporary files" are a subject, and "not just this once" says the opposite.
  const said = plainWording(message).replace(
    /\btemporary (?=\w)|\bnot (?:just|only) (?:for )?(?:this \w+|now|today)/gi,
    '',
  );
  return ONE_OFF.test(said) || ONE_OFF_UNSPACED.test(said);
}
