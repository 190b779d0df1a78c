/** Figures in words, the same in the terminal and on the page. */
import type { GuardReport } from './api/guards.ts';
import type { Share, Trend } from './insights.ts';
import { countOf } from './text.ts';
import { localDayOf } from './time.ts';

export const compact = (count: number): string => count.toLocaleString('en-US', { notation: 'compact' });

export function durationText(seconds: number): string {
  const minutes = Math.round(seconds / 60);
  if (seconds < 60) return `${seconds} s`;
  return minutes < 60 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const percent = (rate: number): string => `${Math.round(rate * 100)}%`;

export function shareText({ count, total, needed, rate }: Share, noun: string): string {
  if (rate === null) return `too little data (${countOf(total, noun)}; ${needed} needed)`;
  return `${percent(rate)} (${count} of ${countOf(total, noun)})`;
}

/** One day, or the first and the last of several. */
export function daysText(from: string, to: string, dayText = localDayOf): string {
  const [first, last] = [dayText(from), dayText(to)];
  return first === last ? first : `${first} to ${last}`;
}

export function trendText({ from, to, recent, before, needed }: Trend, dayText = localDayOf): string {
  if (from === null || to === null) return 'Too little data for a trend.';
  const days = daysText(from, to, dayText);
  if (recent === null) return `Too little data for a trend: the latest four weeks (${days}) need ${needed} sessions.`;
  const lately = `${recent.toFixed(2)} repeats a session, ${days}`;
  if (before === null) return `${lately}. Too little data for a trend: the four weeks before need ${needed} sessions.`;
  return `${lately}, and ${before.toFixed(2)} in the four weeks before.`;
}

export const timesBroken = ({ scorecard: { before, after } }: GuardReport): number => before.broken + after.broken;
