import type { Origin, Rule } from '../core/lesson.ts';
import { offers, shares, type Tie } from '../core/ties.ts';
import { phrasesOf } from '../language/stance.ts';
import type { Consolidator, Draft } from './draft.ts';
import { HABIT_SESSIONS, type Habit, habitsAmong } from './rules/habits.ts';
import { fullnessOf, groupKeyOf, rewordingsAmong, type Saying, type Sayings, timesSaid } from './rules/rewordings.ts';

/** Whose words win a merge, and how much their rules claim of the briefing, where pitfalls claim at most 1. */
const RANK: Record<Origin, number> = { user: 1, imported: 0.8, assistant: 0.6, model: 0.5, observed: 0.4 };

/** Above any doubtful statement, so that habits lead a review. */
const HABIT_CONFIDENCE = 0.65;

const isMention = ({ origin, trusted }: Saying): boolean => origin === 'observed' && !trusted;

/** Grows from `start` towards 1 with each further saying. */
const strengthened = (start: number, times: number): number => 1 - (1 - start) * 0.9 ** (times - 1);

const byAuthority = (a: Saying, b: Saying): number =>
  Number(b.trusted) - Number(a.trusted) ||
  RANK[b.origin] - RANK[a.origin] ||
  fullnessOf(b) - fullnessOf(a) ||
  b.confidence - a.confidence;

/** A passing mention is no statement, and a note that nothing grounds may only repeat what we told the agent. */
function witnessesAmong(sayings: Sayings): Saying[] {
  const stated = sayings.filter((saying) => !isMention(saying));
  const grounded = stated.filter(({ origin, trusted }) => origin !== 'assistant' || trusted);
  return grounded.length > 0 ? grounded : stated.slice(0, 1);
}

const rankOf = (origin: Origin, times: number): number => RANK[origin] * (1 + Math.log2(times) / 4);

function draftOfRule(sayings: Sayings): Draft<Rule> | [] {
  const [first, ...rest] = witnessesAmong(sayings);
  if (!first) return [];
  const findings: Sayings = [first, ...rest];
  const ranked = findings.toSorted(byAuthority);
  const [best = first] = ranked;
  // A model's paraphrase may vouch for what the person said, but does not replace it.
  const { origin, text, detail, facts } = ranked.find((saying) => saying.origin === 'user') ?? best;
  const { trusted } = best;
  const times = timesSaid(trusted ? findings : [...findings, ...sayings.filter(isMention)]);
  const isHabit = !trusted && origin === 'user' && times >= HABIT_SESSIONS;
  const isGlobal = findings.some((saying) => saying.scope === 'global' && saying.trusted === best.trusted);
  const floor = Math.max(best.confidence, isHabit ? HABIT_CONFIDENCE : 0);
  return {
    // What makes it a habit is its evidence too.
    findings: isHabit ? sayings : findings,
    origin,
    scope: isGlobal ? 'global' : 'project',
    text,
    trusted,
    confidence: strengthened(floor, times),
    detail: { kind: 'semantic', category: isHabit ? 'habit' : detail.category },
    facts,
    rank: rankOf(origin, times),
  };
}

function draftOfHabit({ sayings, typical }: Habit): Draft<Rule> {
  const times = timesSaid(sayings);
  return {
    findings: sayings,
    origin: 'observed',
    scope: 'project',
    text: typical.text,
    trusted: false,
    confidence: strengthened(HABIT_CONFIDENCE, times),
    detail: { kind: 'semantic', category: 'habit' },
    // It is told only once the person has kept it, and is then their rule.
    rank: rankOf('user', times),
  };
}

const isOnlyRepeated = (sayings: Sayings): boolean => sayings.every(isMention);

/** A saying merges with its rewordings. A mention also does by a phrase, unless a rule has settled that. */
export function tiesOfRule(saying: Saying): Tie[] {
  const tie = isMention(saying) ? shares : offers;
  return [shares(`saying ${groupKeyOf(saying)}`), ...phrasesOf(saying.text).map((phrase) => tie(`phrase ${phrase}`))];
}

export const consolidateRules: Consolidator<Rule> = (findings) => {
  const wordings = rewordingsAmong(findings);
  const rules = wordings.filter((sayings) => !isOnlyRepeated(sayings)).flatMap(draftOfRule);
  const settled = rules.filter(({ trusted, detail }) => trusted || detail.category === 'habit').map(({ text }) => text);
  return [...rules, ...habitsAmong(wordings.filter(isOnlyRepeated), settled).map(draftOfHabit)];
};
