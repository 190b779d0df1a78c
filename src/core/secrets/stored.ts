/** Redacts data that was stored before its secrets were recognised, along with what was derived from them. */
import { isNamedSecret, REDACTED, redact } from '../redact.ts';
import { termsOf } from '../terms.ts';
import { looksRandom } from './values.ts';

/** Fields that tie records together, and that were not redacted when they were read either. */
const TIES = new Set(['uuid', 'at', 'callId', 'parent', 'session', 'cwd', 'branch', 'folder', 'of', 'events']);
/** Fields that may hold a text's terms, among which a secret has lost its name, its case and its signs. */
const TERMS = new Set(['key', 'keys', 'cues', 'tags']);

const WORD = /[\p{L}\p{N}]+/gu;

/** A word as the first release spelled it in a failure's signature. */
const outlineOf = (word: string): string => word.toLowerCase().replace(/\d+/g, '0');

const without = (outlines: ReadonlySet<string>, text: string): string =>
  text.replace(WORD, (word) => (outlines.has(outlineOf(word)) ? 'redacted' : word));

/** A pitfall's id ends in its signature. What comes before the first space names a call, and stays. */
export const safeId = (outlines: ReadonlySet<string>, id: string): string =>
  id.replace(/ .*/s, (signature) => without(outlines, signature));

type Change = (text: string, field: string) => string;

/** Redacted, the check of a guard that stops calls would silently stop none. */
const isEnforced = (data: object): boolean => 'mode' in data && (data.mode === 'ask' || data.mode === 'deny');

/** The names of fields are changed too, since trials are listed by what was tried. */
function mapped(data: unknown, change: Change, field = ''): unknown {
  if (typeof data === 'string') return TIES.has(field) ? data.toWellFormed() : change(data.toWellFormed(), field);
  if (Array.isArray(data)) return data.map((item) => mapped(item, change, field));
  if (typeof data !== 'object' || data === null) return data;
  return Object.fromEntries(
    Object.entries(data).map(([name, value]) => [
      field === 'trials' ? change(name, '') : name,
      name === 'check' && isEnforced(data) ? value : mapped(value, change, name),
    ]),
  );
}

export interface Redactor {
  /** The words of its secrets that no other text would hold, as signatures spell them. */
  outlines: ReadonlySet<string>;
  /** For the record itself, or anything else that was made from it. */
  data(data: unknown): unknown;
  /** For a list of its terms, joined by spaces. */
  terms(terms: string): string;
}

/** Undefined when the record needs no change. A secret that it names once is removed wherever the record repeats it. */
export function redactorOf(record: unknown): Redactor | undefined {
  const secrets = new Set<string>();
  const prose: string[] = [];
  const named: Change = (text, field) => {
    if (field === 'id') return text;
    if (!isNamedSecret(field, text)) return redact(text, (secret) => secrets.add(secret));
    secrets.add(text);
    return REDACTED;
  };
  const changed = mapped(record, (text, field) => (TERMS.has(field) && !/[:=]/.test(text) ? text : named(text, field)));
  if (JSON.stringify(changed) === JSON.stringify(record)) return undefined;

  const distinctive = [...secrets].filter(looksRandom);
  const outlines = new Set(distinctive.join(' ').match(WORD)?.filter(looksRandom).map(outlineOf));
  const safe: Change = (text, field) => {
    if (field === 'id') return safeId(outlines, text);
    const unrepeated = distinctive.reduce((rest, secret) => rest.replaceAll(secret, REDACTED), named(text, field));
    return without(outlines, unrepeated);
  };
  mapped(record, (text, field) => {
    if (!TERMS.has(field)) prose.push(safe(text, field));
    return text;
  });
  const stillSaid = new Set(termsOf(prose.join(' ')));
  const stale = new Set([...secrets].flatMap(termsOf).filter((term) => !stillSaid.has(term)));
  // A rule's key puts some terms behind their kind, as in `before:commit`.
  const terms = (list: string): string =>
    list
      .split(' ')
      .filter((term) => !stale.has(term.slice(term.lastIndexOf(':') + 1)))
      .join(' ');
  return {
    outlines,
    terms,
    data: (data) => mapped(data, (text, field) => safe(TERMS.has(field) ? terms(text) : text, field)),
  };
}
