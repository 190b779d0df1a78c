import { groupBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import type { RuleSaid } from '../../core/lesson.ts';
import { relate } from '../../language/relations.ts';
import { stanceOf } from '../../language/stance.ts';

export type Saying = Finding<RuleSaid>;
export type Sayings = [Saying, ...Saying[]];

/** Bounds the comparisons when very many rules ask for one thing and refuse different ones. */
const MAX_COMPARED = 16;

/** Grows with what a wording says: "use pnpm, not npm" says more than "use pnpm". */
export const fullnessOf = ({ text }: Saying): number => stanceOf(text).refused.length;

/** Rewordings ask for the same, or else refuse the same, on the same occasion, so only such rules need comparing. */
export function groupKeyOf({ text, source = '' }: Saying): string {
  const { wanted, refused, occasion } = stanceOf(text);
  const subject = (wanted.length > 0 ? wanted : refused.flat().sort()).join();
  return `${source}\n${subject || text}\n${occasion.join()}`;
}

function mergeGroup(group: Sayings): Sayings[] {
  const merged: { fullest: Saying; sayings: Sayings }[] = [];
  for (const saying of group) {
    const known = merged.slice(-MAX_COMPARED).findLast(({ fullest }) => relate(fullest.text, saying.text) === 'same');
    if (!known) merged.push({ fullest: saying, sayings: [saying] });
    else {
      known.sayings.push(saying);
      if (fullnessOf(saying) > fullnessOf(known.fullest)) known.fullest = saying;
    }
  }
  return merged.map(({ sayings }) => sayings);
}

/** Gathers the findings that say the same, keeping their order. Those from a file stay with that file's. */
export const rewordingsAmong = (sayings: Saying[]): Sayings[] =>
  [...groupBy(sayings, groupKeyOf).values()].flatMap(mergeGroup);

/** The number of sessions that said it, a message that was only sent again counting once. */
export function timesSaid(sayings: Saying[]): number {
  const sessions = new Set(sayings.map(({ evidence }) => evidence.session));
  const requests = new Set(sayings.map(({ id, detail }) => detail.request ?? id));
  return Math.min(sessions.size, requests.size);
}
