import type { Check } from '../../core/check.ts';
import { unique } from '../../core/collections.ts';
import { masked, splitAt } from '../../language/grammar.ts';

/** A kind of phrase, which must match from end to end, and what it means. */
export interface TableRow<Meaning = Check> {
  /** The suite checks that this row, and none above it, reads this. */
  sample: string;
  pattern: RegExp;
  meaning: Meaning | ((...parts: string[]) => Meaning | undefined);
}

export function row<Meaning = Check>(
  sample: string,
  pattern: string,
  meaning: TableRow<Meaning>['meaning'],
): TableRow<Meaning> {
  return { sample, pattern: new RegExp(`^(?:${pattern})$`, 'di'), meaning };
}

/** The meaning of the first row that fits. Quoted words are hidden from the patterns, and restored in their parts. */
export function readAs<Meaning>(table: TableRow<Meaning>[], phrase: string): Meaning | undefined {
  const hidden = masked(phrase);
  for (const { pattern, meaning } of table) {
    const parts = pattern.exec(hidden)?.indices?.map((span) => (span ? phrase.slice(...span) : ''));
    const read = parts && (meaning instanceof Function ? meaning(...parts.slice(1)) : meaning);
    if (read) return read;
  }
  return undefined;
}

export const itemsOf = (phrase: string): string[] =>
  splitAt(/,? (?:or|and|nor|and\/or) |, | \/ |(?<=`|npm|yarn|npx)\/(?=`|npm|yarn|pnpm|npx|bun)/gi, phrase);

/** Reads every item of a list, or none. */
export function eachOf<Item>(phrase: string, read: (item: string) => Item | Item[] | undefined): Item[] | undefined {
  const items = itemsOf(phrase).map(read);
  return items.length > 0 && items.every((item) => item !== undefined) ? (items.flat() as Item[]) : undefined;
}

/** Reads a list in which the items that `maySkip` need not be understood, since they can limit no other. */
export function someOf<Item>(
  phrase: string,
  read: (item: string) => Item | Item[] | undefined,
  maySkip: (item: string) => boolean,
): Item[] | undefined {
  const items = eachOf(phrase, (item) => read(item) ?? (maySkip(item) ? [] : undefined));
  return items?.length ? items : undefined;
}

/** Equal for checks that apply in the same circumstances. */
export const limitsOf = ({ on, after, changed, unless, write, edit }: Check): string =>
  JSON.stringify([on, after, changed, unless, write && edit]);

/** One check for several. Those with other limits than the first cannot be said in the same check, and are left out. */
export function combined(checks: Check[]): Check | undefined {
  const [first] = checks;
  if (!first) return undefined;
  const alike = checks.filter((check) => limitsOf(check) === limitsOf(first));
  const all = (field: 'run' | 'read' | 'edit' | 'write'): string[] | undefined => {
    const values = unique(alike.flatMap((check) => check[field] ?? []));
    return values.length > 0 ? values : undefined;
  };
  const instead = alike.find((check) => check.instead)?.instead;
  return { ...first, run: all('run'), read: all('read'), edit: all('edit'), write: all('write'), instead };
}
