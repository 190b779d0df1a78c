/** Figures in words, the same in the terminal and on the page. */
import type { GuardReport } from './api/guards.ts';
import type { Share, Trend } from './insights.ts';
import { countOf } from './text.ts';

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

export function trendText({ recent, before, needed }: Trend): string {
  if (recent === null) return `Too little data for a trend: the last four weeks need ${needed} sessions.`;
  const lately = `${recent.toFixed(2)} repeats a session in the last four weeks`;
  if (before === null) return `${lately}. Too little data for a trend: the four before need ${needed} sessions.`;
  return `${lately}, and ${before.toFixed(2)} in the four before.`;
}

export const timesBroken = ({ scorecard: { before, after } }: GuardReport): number => before.broken + after.broken;
