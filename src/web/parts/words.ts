const DAY = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium' });
const MOMENT = new Intl.DateTimeFormat('en-US', { dateStyle: 'medium', timeStyle: 'short' });
const WEEK = new Intl.DateTimeFormat('en-US', { month: 'short', day: 'numeric', timeZone: 'UTC' });

const formatter =
  (format: Intl.DateTimeFormat) =>
  (timestamp: string): string =>
    Number.isNaN(Date.parse(timestamp)) ? timestamp : format.format(new Date(timestamp));

export const dayText = formatter(DAY);
export const momentText = formatter(MOMENT);
export const weekText = formatter(WEEK);

export const numberText = (count: number): string => count.toLocaleString('en-US');

export const capitalised = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** Those that there are, in one line. */
export const dotted = (...parts: (string | false | null | undefined)[]): string => parts.filter(Boolean).join(' · ');
