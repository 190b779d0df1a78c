// oxlint-disable no-control-regex -- removing control characters is the point
const ESCAPE_SEQUENCE = /\u001b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\u0007\u001b\n]{0,2048}(?:\u0007|\u001b\\))/g;
const INVISIBLE = /[\u0000-\u0008\u000b-\u001f\u007f-\u009f\u202a-\u202e\u2066-\u2069\ufeff]|\udb40[\udc00-\udc7f]/g;

/** Without escape codes, control characters, hidden reordering or halves of characters, so that it can do nothing but be read. */
export function plain(text: string): string {
  return text.replace(ESCAPE_SEQUENCE, '').replace(INVISIBLE, '').toWellFormed();
}

const UNTIDY = /[^ -~]| {2}|^ | $/;

export function oneLine(text: string): string {
  if (!UNTIDY.test(text)) return text;
  return plain(text.replace(/[\r\v\f]/g, ' '))
    .replace(/\s+/g, ' ')
    .trim();
}

export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  const halfOfPair = /[\ud800-\udbff]$/;
  return `${text
    .slice(0, maxChars - 1)
    .replace(halfOfPair, '')
    .trimEnd()}…`;
}

/** As `1,234`. Like all of `Intl`, `toLocaleString` would first spend 20 ms on loading 7 MiB that are never given back. */
export const withCommas = (count: number): string => String(count).replace(/(?<!\.\d*)\B(?=(?:\d{3})+\b)/g, ',');

export function countOf(count: number, noun: string, plural = `${noun}s`): string {
  return `${withCommas(count)} ${count === 1 ? noun : plural}`;
}

/** In UTC, for what is stored or shared and so must be the same on every machine. A reader gets `localDayOf`. */
export const dayOf = (timestamp: string): string => timestamp.slice(0, 10);

export const isAscii = (text: string): boolean => !/[\u0080-\uffff]/.test(text);

const encoder = new TextEncoder();

/** An estimate that needs no tokenizer: UTF-8 bytes over four. */
export const tokensIn = (text: string): number => Math.ceil((isAscii(text) ? text : encoder.encode(text)).length / 4);

/** Orders by code unit, which unlike `localeCompare` is the same on every machine. */
export const compareText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

/** With as many decimals as it takes to show a small sum. */
export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2).replace(/(?<=\.\d\d\d?)0+$/, '')}`;
}

/** Matches where any of the patterns does. */
export const unionOf = (flags: string, ...patterns: RegExp[]): RegExp =>
  new RegExp(patterns.map(({ source }) => source).join('|'), flags);
