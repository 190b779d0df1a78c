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
