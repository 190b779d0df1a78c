import { actionOfTool } from '../agents/index.ts';
import { sumOf } from '../core/collections.ts';
import type { Claim } from '../core/kinds/claim.ts';
import type { PastSession } from './draft.ts';

/** The share of each kind that came back in a later session, in the public histories. `bench/odds.js` counts them. */
const ODDS = {
  'stray shell': 0.9,
  quirk: 0.7,
  'wrong surroundings': 0.5,
  'guessed name': 0.6,
  'ignored path': 0.7,
  'top-level file': 0.5,
  'missing argument': 0.3,
  'missing program': 0.2,
  other: 0.15,
};

/** A pitfall that has not come back yet is in the briefing only if its kind is this likely to. */
export const LIKELY = 0.2;

/** A kind's odds weigh as much as this many sessions of experience. */
const PRIOR_SESSIONS = 8;
const HALF_LIFE_SESSIONS = 40;
/** Below this share of sessions, a line costs more tokens than it is expected to save. */
const LEAST_RATE = 0.012;

export function kindOf({ cause, remedy }: Pick<Claim, 'cause' | 'remedy'>): keyof typeof ODDS {
  const change = remedy?.change;
  if (cause.type === 'stray') return 'stray shell';
  if (cause.type === 'quirk') return 'quirk';
  if (cause.type === 'ignored') return 'ignored path';
  if (cause.type === 'name' && ['skill', 'delegate'].includes(actionOfTool(cause.command))) return 'guessed name';
  if (cause.type === 'repository' && cause.folder === '.') return 'wrong surroundings';
  if (cause.type === 'path')
    return change?.type === 'replacement' && /^[^/]*\.\w+$/.test(cause.path) ? 'top-level file' : 'other';
  if (change && /^(?:launcher|unwrapped|folder|variables|sandbox|timeout|background)$/.test(change.type))
    return 'wrong surroundings';
  if (change?.type === 'lookup' || (change?.type === 'replacement' && change.lookup)) return 'guessed name';
  if (change?.type === 'arguments' && change.added !== '') return 'missing argument';
  return cause.type === 'program' ? 'missing program' : 'other';
}

export const oddsOf = (claim: Claim): number => ODDS[kindOf(claim)];

/** The share of coming sessions that will meet a pitfall, from its odds and the sessions that did. */
export type Ranker = (met: (string | null)[], odds: number) => number;

export function rankerOver(sessions: PastSession[]): Ranker {
  const ages = new Map<string | null, number>();
  let age = 0;
  for (const { id, headless } of sessions.toReversed()) {
    ages.set(id, age);
    if (!headless) age += 1;
  }
  const weightOf = (session: string | null): number => 0.5 ** ((ages.get(session) ?? 0) / HALF_LIFE_SESSIONS);

  return (met, odds) => {
    const [first = 1, ...repeats] = met.map(weightOf);
    const chances = ((1 - first) * HALF_LIFE_SESSIONS) / Math.LN2;
    const rate = (odds + sumOf(repeats, (weight) => weight)) / (PRIOR_SESSIONS + chances);
    return rate < LEAST_RATE ? 0 : Math.min(0.9, rate);
  };
}
