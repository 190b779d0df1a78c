import { sumOf, uniqueBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { PastSession } from './draft.ts';

/** A kind's odds weigh as much as this many sessions of experience. */
const PRIOR_SESSIONS = 8;
const HALF_LIFE_SESSIONS = 40;
/** Below this a line costs more tokens than it is expected to save. */
const LEAST_RANK = 0.004;

interface Stakes {
  /** How likely its kind is to come back. */
  odds: number;
  /** Failed calls in a session that meets it. */
  cost: number;
  hasSolution: boolean;
}

/** Ranks a pitfall by the share of coming sessions that will meet it, and by what a warning saves each of them. */
export function rankerOver(sessions: PastSession[]): (findings: Finding[], stakes: Stakes) => number {
  const ages = new Map<string | null, number>();
  let age = 0;
  for (const { id, headless } of sessions.toReversed()) {
    ages.set(id, age);
    if (!headless) age += 1;
  }
  const weightAt = (sessionsAgo: number): number => 0.5 ** (sessionsAgo / HALF_LIFE_SESSIONS);

  return (findings, { odds, cost, hasSolution }) => {
    const causes = new Set<string>();
    // A kindred cause, such as another wrong name in the same folder, is only half a repeat.
    const met = uniqueBy(findings, ({ evidence }) => evidence.session).map(({ evidence, key }) => {
      const share = causes.has(key) ? 1 : 0.5;
      causes.add(key);
      return { share, weight: weightAt(ages.get(evidence.session) ?? 0) };
    });
    const chances = ((1 - (met[0]?.weight ?? 1)) * HALF_LIFE_SESSIONS) / Math.LN2;
    const rate = (odds + sumOf(met.slice(1), ({ share, weight }) => share * weight)) / (PRIOR_SESSIONS + chances);
    const rank = Math.min(0.9, rate * Math.min(1.5, 0.9 + 0.1 * cost) * (hasSolution ? 1 : 0.6));
    return rank < LEAST_RANK ? 0 : rank;
  };
}
