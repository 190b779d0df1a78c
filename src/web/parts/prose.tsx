import type { VNode } from 'preact';
import { plain } from '../../core/text.ts';

const DAY = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium', timeStyle: 'short' });
const WEEK = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium', timeZone: 'UTC' });

const formatter =
  (format: Intl.DateTimeFormat) =>
  (timestamp: string): string =>
    Number.isNaN(Date.parse(timestamp)) ? timestamp : format.format(new Date(timestamp));

export const dayText = formatter(DAY);
export const momentText = formatter(MOMENT);
export const weekText = formatter(WEEK);

/** Names the day once, when it is the same at both ends. */
export function spanText(from: string, to: string): string {
  const [start, end] = [Date.parse(from), Date.parse(to)];
  return Number.isNaN(start + end) ? from : MOMENT.formatRange(start, end);
}

export const numberText = (count: number): string => count.toLocaleString('en-US');

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Those that there are, in one line. */
export const dotted = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' · ');

/** A flag that is broken at its hyphens reads as another flag. */
const MAX_UNBROKEN = 20;

/** Stored text. What stands in backticks is set as code; nothing else in it is ever read as markup. */
export function StoredText({ text }: { text: string }): VNode {
  const pieces = plain(text).split(/`([^`]+)`/);
  return (
    <>
      {pieces.map((piece, index) =>
        index % 2 === 1 ? <code class={piece.length <= MAX_UNBROKEN ? 'unbroken' : ''}>{piece}</code> : piece,
      )}
    </>
  );
}
