/** Reading the parts that every kind of reply has. */
import { Check } from '../core/check.ts';
import { mapStrings } from '../core/collections.ts';
import { redact } from '../core/redact.ts';
import { clip, plain } from '../core/text.ts';
import { comparable, MIN_QUOTE_CHARS } from '../detect/grounds.ts';
import { flawIn } from '../guard/example.ts';

const MAX_FIELD_CHARS = 600;

/** A reply is outside text like any other, so it is redacted and bounded before anything reads it. */
export const sanitised = <Reply>(reply: Reply): Reply =>
  mapStrings(reply, (text) => clip(redact(plain(text)), MAX_FIELD_CHARS));

/** Without what a request added to the words: its escapes, and the mark of a cut. */
export const unescaped = (quote: string): string =>
  quote.replaceAll('\\u003c', '<').replaceAll('\\"', '"').replace(/^…|…$/g, '');

/** A short quote is found anywhere by chance, unless it is all that a text holds. */
export function isQuoted(quote: string, texts: string[]): boolean {
  const wanted = comparable(unescaped(quote));
  const isShort = Buffer.byteLength(wanted) < MIN_QUOTE_CHARS;
  return wanted !== '' && texts.map(comparable).some((text) => (isShort ? text === wanted : text.includes(wanted)));
}

/** Undefined unless the lists make a valid check, which can stop a call. */
export function checkOf(lists: { run: string[]; edit: string[] } | null | undefined): Check | undefined {
  const given = Object.entries(lists ?? {}).filter(([, patterns]) => patterns.length > 0);
  const check = Check.safeParse(Object.fromEntries(given)).data;
  return check && !flawIn(check) ? check : undefined;
}
