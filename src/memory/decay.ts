import type { Lesson } from '../core/lesson.ts';
import { DAY_MS } from '../core/time.ts';

/** Coarse figures change seldom, which spares a refold rewriting every lesson. */
export const rounded = (value: number): number => Number(value.toPrecision(2));

/** A folded lesson's confidence as of its project's latest activity. It is worked out on reading, so time folds nothing. */
export function decayed({ confidence, lastSeen }: Lesson, halfLifeDays: number | null, latestAt: string): number {
  // A clock set backwards must not strengthen a lesson.
  const idleDays = Math.max(0, Math.floor((Date.parse(latestAt) - Date.parse(lastSeen)) / DAY_MS) || 0);
  return rounded(halfLifeDays === null ? confidence : confidence * 0.5 ** (idleDays / halfLifeDays));
}
