/** A pattern for any of these words or phrases, given apart by commas or line breaks. Each may be a pattern itself. */
export function anyOf(phrases: string): string {
  const alternatives = phrases.split(/,\s|\n/).map((phrase) => phrase.trim());
  return `(?:${alternatives.filter(Boolean).join('|')})`;
}

/** Finds any of the phrases as whole words, in any case. */
export const wordsLike = (phrases: string): RegExp => new RegExp(`(?<![\\w-])${anyOf(phrases)}(?!\\w)`, 'i');

/** Matches a text that opens with any of the phrases. */
export const openingWith = (phrases: string): RegExp => new RegExp(`^${anyOf(phrases)}(?![\\w'-])`, 'i');

/** With typographic apostrophes and marks of emphasis made plain, so that patterns need only one spelling. */
export function plainWording(text: string): string {
  return text
    .replace(/[‘’´]/g, "'")
    .replace(/(?<![^\s(])(\*{1,3})(\p{L}[^*`/\n]{0,200}?)(?<=\S)\1(?![^\s.,:;!?)])/gu, '$2');
}

/** Says that a rule holds from here on. */
export const HENCEFORTH = anyOf(`from now on(?:wards?)?, from here on(?: out)?, from this point (?:on|forward)
  (?:going|moving) forwards?, henceforth, in (?:the )?future, ^for (?:the )?future(?: reference| sessions)?, next time
  as a (?:general )?(?:rule(?: of thumb)?|principle|practice|policy)`);

/** Says that a rule holds for the person, whatever the project. */
export const EVERYWHERE = anyOf(`everywhere, globally, no matter (?:the|which|what) (?:project|repo)
  (?:in|for|across|on) (?:all|any|every)(?: one)?(?: of)?(?: my| our)? (?:project|repo|repositor(?:y|ie)|codebase)s?(?: of mine)?
  across (?:projects|repos)`);

/** Says that a rule is the project's own. */
export const IN_THIS_PROJECT =
  '(?:in|for|on|across|throughout) (?:this|our) (?:repo|repository|monorepo|project|code ?base|team|workspace)';

/** Says that one choice has replaced another: "switched from yarn to bun". */
export const SWITCH = '(?:switched|moved|migrated)(?: over| away)?';
