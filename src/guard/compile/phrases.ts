import type { Check } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { anyOf } from '../../core/wording.ts';
import { masked } from '../../detect/rules/sentences.ts';

export const NEVER =
  anyOf(`never(?:,? ever)?, do not(?: ever)?, don'?t(?: ever)?, avoid, stop(?= \\w+ing\\b), no(?: more)?
  (?:must|should|shall|may) (?:not|never), (?:must|should)n't`);

/** A kind of phrase, and what it means. It is tried only on a phrase that it matches from end to end. */
export type Form<Meaning = Check> = [RegExp, (...parts: string[]) => Meaning | undefined];

export const form = <Meaning = Check>(pattern: string, read: Form<Meaning>[1]): Form<Meaning> => [
  new RegExp(`^(?:${pattern})$`, 'di'),
  read,
];

/** The meaning of the first form that fits. Quoted words are hidden from the forms, and restored in their parts. */
export function readAs<Meaning>(forms: Form<Meaning>[], phrase: string): Meaning | undefined {
  const blotted = masked(phrase);
  for (const [pattern, read] of forms) {
    const spans = pattern.exec(blotted)?.indices?.slice(1);
    const meaning = spans && read(...spans.map((span) => (span ? phrase.slice(...span) : '')));
    if (meaning) return meaning;
  }
  return undefined;
}

/** Splits outside quotes. */
export function splitAt(separator: RegExp, phrase: string): string[] {
  const parts: string[] = [];
  let start = 0;
  for (const { index, 0: found } of masked(phrase).matchAll(separator)) {
    parts.push(phrase.slice(start, index));
    start = index + found.length;
  }
  return [...parts, phrase.slice(start)].map((part) => part.trim()).filter(Boolean);
}

/** Reads every item of a list, or none. */
export function eachOf<Item>(phrase: string, read: (item: string) => Item | Item[] | undefined): Item[] | undefined {
  const items = splitAt(/,? (?:or|and|nor) |, | \/ |(?<=`|npm|yarn)\/(?=`|npm|yarn|pnpm|npx|bun)/gi, phrase).map(read);
  return items.length > 0 && items.every((item) => item !== undefined) ? (items.flat() as Item[]) : undefined;
}

export const limitsOf = ({ on, after, unless, write, edit }: Check): string =>
  JSON.stringify([on, after, unless, write && edit]);

/** One check for several. Those with other limits than the first cannot be said in the same check, and are left out. */
export function joined(checks: Check[]): Check | undefined {
  const [first] = checks;
  if (!first) return undefined;
  const alike = checks.filter((check) => limitsOf(check) === limitsOf(first));
  const all = (field: 'run' | 'edit' | 'write'): string[] | undefined => {
    const values = unique(alike.flatMap((check) => check[field] ?? []));
    return values.length > 0 ? values : undefined;
  };
  const instead = alike.find((check) => check.instead)?.instead;
  return { ...first, run: all('run'), edit: all('edit'), write: all('write'), instead };
}
