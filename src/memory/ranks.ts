/** Ranks that fall as sessions pass. A new session has them worked out again from a few stored facts, and folds nothing. */
import type { AgentName } from '../core/agents.ts';
import { sumOf } from '../core/collections.ts';
import { remembering } from '../core/remembering.ts';
import { rounded } from './decay.ts';

/** What says how many coming sessions a lesson will help. */
export type Prospect =
  /**
   * The sessions that met it, oldest first; the odds of its kind; and the share of the trouble that its line saves.
   * One that is about an agent ages only by that agent's sessions.
   */
  | { of: 'pitfall'; met: (string | null)[]; odds: number; saving: number; agent?: AgentName }
  /** The number of sessions in which it worked. */
  | { of: 'workflow'; worked: number };

/** What a lesson's standing makes of its draft's rank. */
export interface Weighing {
  least: number;
  bonus: number;
  factor: number;
}

export type Ranking = Weighing & { prospect: Prospect };

export type Ranker = (prospect: Prospect) => number;

/** A kind's odds weigh as much as this many sessions of experience. */
const PRIOR_SESSIONS = 8;
const HALF_LIFE_SESSIONS = 40;
/** Below this share of sessions, a line costs more tokens than it is expected to save. */
const LEAST_RATE = 0.012;
const WORKFLOW_RANK = { least: 0.05, most: 0.2 };

interface Passed {
  id: string;
  agent: AgentName;
  headless: boolean;
}

/** How many interactive sessions have begun since each. */
function agesOf(sessions: Passed[]): Map<string | null, number> {
  const ages = new Map<string | null, number>();
  let age = 0;
  for (const { id, headless } of sessions.toReversed()) {
    ages.set(id, age);
    if (!headless) age += 1;
  }
  return ages;
}

/** `sessions` are oldest first. Further ones can only lower a rank, so one that is zero stays so. */
export function rankerOver(sessions: Passed[]): Ranker {
  const agesFor = remembering((agent) => agesOf(sessions.filter((session) => !agent || session.agent === agent)));

  return (prospect) => {
    if (prospect.of === 'workflow')
      return Math.max(WORKFLOW_RANK.least, Math.min(WORKFLOW_RANK.most, prospect.worked / (sessions.length || 1) / 2));
    const ages = agesFor(prospect.agent ?? '');
    const [first = 1, ...repeats] = prospect.met.map(
      (session) => 0.5 ** ((ages.get(session) ?? 0) / HALF_LIFE_SESSIONS),
    );
    const chances = ((1 - first) * HALF_LIFE_SESSIONS) / Math.LN2;
    const rate = (prospect.odds + sumOf(repeats, (weight) => weight)) / (PRIOR_SESSIONS + chances);
    return rate < LEAST_RATE ? 0 : Math.min(0.9, rate) * prospect.saving;
  };
}

export const weighed = (rank: number, { least, bonus, factor }: Weighing): number =>
  rounded((bonus + Math.max(least, rank)) * factor);
