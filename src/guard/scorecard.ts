import type { Mode, Scorecard, Tally } from '../core/check.ts';
import { sumOf } from '../core/collections.ts';
import type { Chance, Watched } from './replay.ts';

/** A rule to score, with the time that divides before from after. */
export interface Scored extends Watched {
  since: string;
}

/** How one session went for one rule. It holds no text, so that `forget` has nothing to erase from it. */
export interface SessionScore {
  before: Tally;
  after: Tally;
  /** When the agent first tried to break the rule, and when it last did break it. */
  firstAtRisk?: string;
  lastBroken?: string;
  /** The calls that the rule's own guard stopped, and those of them that the user then let through. */
  stops: number;
  waived: number;
}

const CHANCES_TO_JUDGE = 5;
const TIMES_TO_SUGGEST = 3;

const countOf = (chances: readonly Chance[], wanted: Chance['outcome']): number =>
  chances.filter(({ outcome }) => outcome === wanted).length;

const tallyOf = (count: (outcome: Chance['outcome']) => number): Tally => {
  const counts = {
    kept: count('kept'),
    broken: count('broken'),
    blocked: count('blocked'),
    overridden: count('overridden'),
  };
  return { chances: sumOf(Object.values(counts), Number), ...counts };
};

/** Null for a session in which the rule had no occasion. */
export function scoreOf(chances: readonly Chance[], since: string): SessionScore | null {
  if (chances.length === 0) return null;
  const [before, after] = [
    chances.filter(({ call }) => call.at < since),
    chances.filter(({ call }) => call.at >= since),
  ];
  const stopped = chances.filter(({ wasStopped }) => wasStopped);
  return {
    before: tallyOf((outcome) => countOf(before, outcome)),
    after: tallyOf((outcome) => countOf(after, outcome)),
    firstAtRisk: chances.find(({ outcome }) => outcome === 'broken' || outcome === 'blocked')?.call.at,
    lastBroken: chances.findLast(({ outcome }) => outcome === 'broken')?.call.at,
    stops: stopped.length,
    waived: countOf(stopped, 'overridden'),
  };
}

/** `stops` is how many calls the guard has stopped in all. Those that no transcript shows yet count as blocked. */
export function scorecardOf(scores: SessionScore[], since: string, stops: number): Scorecard {
  const unseen = Math.max(0, stops - sumOf(scores, (score) => score.stops));
  const after = tallyOf(
    (outcome) => sumOf(scores, (score) => score.after[outcome]) + (outcome === 'blocked' ? unseen : 0),
  );
  const breaches = scores.flatMap(({ lastBroken }) => lastBroken ?? []);
  return {
    since,
    before: tallyOf((outcome) => sumOf(scores, ({ before }) => before[outcome])),
    after,
    lastBroken: breaches.sort().at(-1) ?? null,
    tooLittleData: after.chances < CHANCES_TO_JUDGE,
  };
}

/** A rule from a file is older than the audit that found it, by an unknown time, so all its breaches count. */
export function suggestionFor(mode: Mode, scores: SessionScore[], isFromFile: boolean): 'enforce' | 'relax' | null {
  if (mode !== 'watch') {
    const waived = sumOf(scores, (score) => score.waived);
    return waived >= TIMES_TO_SUGGEST && waived * 2 >= sumOf(scores, ({ stops }) => stops) ? 'relax' : null;
  }
  const count = (outcome: Chance['outcome']): number =>
    sumOf(scores, ({ before, after }) => after[outcome] + (isFromFile ? before[outcome] : 0));
  return count('broken') >= TIMES_TO_SUGGEST && count('broken') > count('overridden') ? 'enforce' : null;
}

/**
 * Whether the rule held in each session that put it to the test. Keeping a rule that the agent had never tried to
 * break shows nothing, and a call that was blocked was still an attempt.
 */
export function heldIn(scores: Map<string, SessionScore>, endOf: (session: string) => string): [string, boolean][] {
  const [atRiskSince] = [...scores.values()].flatMap(({ firstAtRisk }) => firstAtRisk ?? []).sort();
  if (atRiskSince === undefined) return [];
  return [...scores].flatMap(([session, { after }]): [string, boolean][] => {
    if (after.broken + after.blocked > 0) return [[session, false]];
    return after.kept > 0 && endOf(session) > atRiskSince ? [[session, true]] : [];
  });
}
