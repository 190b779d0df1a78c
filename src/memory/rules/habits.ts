import { groupBy } from '../../core/collections.ts';
import { compareText } from '../../core/text.ts';
import { phrasesOf } from '../../language/stance.ts';
import { type Saying, type Sayings, timesSaid } from './rewordings.ts';

export const HABIT_SESSIONS = 3;

export interface Habit {
  sayings: Sayings;
  /** The saying whose words stand for all. */
  typical: Saying;
}

function habitOf(wordings: Sayings[]): Habit | [] {
  const [first, ...rest] = wordings
    .flat()
    .sort((a, b) => compareText(a.evidence.at, b.evidence.at) || compareText(a.id, b.id));
  const [typical] = wordings
    .flatMap((sayings) => sayings.map((saying) => ({ saying, times: sayings.length })))
    .sort(
      (a, b) =>
        b.times - a.times || b.saying.confidence - a.saying.confidence || a.saying.text.length - b.saying.text.length,
    );
  return first && typical ? { sayings: [first, ...rest], typical: typical.saying } : [];
}

/**
 * Finds the habits among instructions that were given in passing, each already gathered with its rewordings.
 * People vary the sentence and keep the phrase ("on a feature branch"), so wordings that share a phrase count together.
 * A phrase that one of the `settled` rules already has needs no proposing.
 */
export function habitsAmong(wordings: Sayings[], settled: string[]): Habit[] {
  if (wordings.length === 0) return [];
  const uses = wordings.flatMap((sayings) => phrasesOf(sayings[0].text).map((phrase) => ({ phrase, sayings })));
  const byPhrase = groupBy(uses, ({ phrase }) => phrase);
  const taken = new Set(
    settled.flatMap(phrasesOf).flatMap((phrase) => (byPhrase.get(phrase) ?? []).map(({ sayings }) => sayings)),
  );

  const commonestFirst = [...byPhrase.values()]
    .map((group) => group.map(({ sayings }) => sayings))
    .map((group) => ({ group, times: timesSaid(group.flat()) }))
    .filter(({ times }) => times >= HABIT_SESSIONS)
    .sort((a, b) => b.times - a.times)
    .map(({ group }) => group);

  return [...commonestFirst, ...wordings.map((sayings) => [sayings])].flatMap((group) => {
    const free = group.filter((sayings) => !taken.has(sayings));
    if (timesSaid(free.flat()) < HABIT_SESSIONS) return [];
    for (const sayings of free) taken.add(sayings);
    return habitOf(free);
  });
}
