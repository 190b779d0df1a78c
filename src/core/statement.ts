import { type Stance, stanceOf } from './stance.ts';
import { termsOf } from './terms.ts';
import { oneLine } from './text.ts';
import { plainWording, wordsLike } from './wording.ts';

export type Relation = 'same' | 'opposite' | 'tension' | 'unrelated';

/** Choices of which a project makes only one, so that asking for one refuses the others. */
const RIVALS = `npm pnpm yarn bun; pip uv poetry pipenv conda; jest vitest mocha; pytest unittest; rspec minitest
  maven gradle; eslint biome; docker podman; playwright cypress; tabs spaces; camelcase snake_case; rebase merge
  single double; absolute relative; javascript typescript`;
const RIVALRY = new Map(
  RIVALS.split(/[;\n]/).flatMap((group, index) =>
    group
      .trim()
      .split(' ')
      .map((word) => [word.includes('_') ? word : termsOf(word).join(), `rival:${index}`] as const),
  ),
);

const LIGHT_VERBS = termsOf('add edit');

const MEASURE =
  wordsLike(String.raw`(?:under|below|above|over|than|most|least|max|maximum|min|minimum|limit|to|node|python|java|port) \d+
  \d+ ?(?:%|spaces?|chars?|characters?|columns?|lines?|words?|seconds?|minutes?)`);

const ONE_OFF =
  wordsLike(`for now, for the (?:moment|time being), (?:just )?this (?:one )?(?:time|once), just once, as a one-off
  (?:for|in|on|with|during) this (?:one|case|task|session|change|fix|pr|commit|run|step|ticket|issue|conversation|chat)
  (?:just|only) (?:for )?(?:this|here|today), for today, today only, today(?=[.!,]|$), right now, temporar(?:y|ily), as an exception
  make an exception, exceptionally, (?:not|n't)\\b[^.,;]{0,40} yet, until (?:i|we) (?:say|tell|finish)
  por ahora, esta vez, por enquanto, desta vez, pour l'instant, cette fois, diesmal, vorerst, на этот раз`);
const ONE_OFF_UNSPACED = /这次|這次|暂时|暫時|今回|とりあえず|이번만|일단/;

/** An order for this occasion only, which is an exception to rules and never one itself. */
export function isOneOff(message: string): boolean {
  // "Temporary files" are a subject, and "not just this once" says the opposite.
  const said = plainWording(message).replace(
    /\btemporary (?=\w)|\bnot (?:just|only) (?:for )?(?:this \w+|now|today)/gi,
    '',
  );
  return ONE_OFF.test(said.replaceAll(/n't\b/gi, ' not')) || ONE_OFF_UNSPACED.test(said);
}

export const termsIn = ({ wanted, refused, occasion }: Stance): string[] => [
  ...wanted,
  ...refused.map((terms) => `!${terms.join('+')}`).sort(),
  ...occasion,
];

/** Equal for two wordings that plainly say the same, and never for opposites. */
export function ruleKey(text: string): string {
  const stance = stanceOf(text);
  return termsIn(stance).join(' ') + (stance.goal ? ` >${stance.goal}` : '') || oneLine(text).toLowerCase();
}

/**
 * For finding contradictions without comparing every pair. Of two rules that contradict each other, one `holds`
 * all the marks in one of the sets that the other `opposes`.
 */
export function sidesOf(text: string): { holds: string[]; opposes: string[][] } {
  const stance = stanceOf(text);
  const { wanted } = stance;
  const bans = [...bansOf(stance), ...displacedBy(stance).map((rival) => [rival])];
  const measures = MEASURE.test(text);
  if (!measures && !wanted.some((term) => RIVALRY.has(term))) return { holds: wanted, opposes: bans };
  const blanked = (term: string): string => RIVALRY.get(term) ?? (measures ? term.replace(/\d+$/, '#') : term);
  const frame = (measures ? termsIn(stance) : wanted).map(blanked).sort().join(' ');
  return { holds: [...wanted, frame], opposes: [...bans, [frame]] };
}

export const isWithin = (few: string[], many: string[]): boolean => few.every((term) => many.includes(term));
export const isEqual = (a: string[], b: string[]): boolean => a.length === b.length && isWithin(a, b);
export const without = (terms: string[], others: string[]): string[] => terms.filter((term) => !others.includes(term));

/** Whether `full` says all that `brief` does, and at most names what is refused in its place. */
function restates(full: Stance, brief: Stance): boolean {
  if (!isEqual(full.occasion, brief.occasion) || !isEqual(full.wanted, brief.wanted)) return false;
  if (!brief.refused.every((ban) => full.refused.some((other) => isEqual(ban, other)))) return false;
  return brief.wanted.length > 0 || (brief.refused.length > 0 && brief.refused.length === full.refused.length);
}

export const runsBackwards = ({ goal: a }: Stance, { goal: b }: Stance): boolean =>
  a !== undefined && b !== undefined && a !== b;

/** What a rule refuses beyond what it asks for. A bare "don't write" or "don't touch" refuses nothing in particular. */
function bansOf({ wanted, refused }: Stance): string[][] {
  return refused.map((ban) => without(ban, wanted)).filter((ban) => without(ban, LIGHT_VERBS).length > 0);
}

/** "Use bun", with nothing to narrow it, leaves no room for yarn. */
export function displacedBy({ wanted, means: [choice = ''], occasion }: Stance): string[] {
  const rivalry = wanted.length === 1 && occasion.length === 0 && RIVALRY.get(choice);
  return rivalry ? [...RIVALRY].flatMap(([term, group]) => (group === rivalry && term !== choice ? term : [])) : [];
}

/**
 * Whether a rule gives up, for every purpose, what an earlier one does its work with. Said in the other order, the
 * narrower rule may be an exception. So may one for an occasion of its own, unless a replacement is named.
 */
export function abandons(later: string, earlier: string): boolean {
  const [now, before] = [stanceOf(later), stanceOf(earlier)];
  const isSwap = now.wanted.length > 0;
  if (now.occasion.length > 0 || (before.occasion.length > 0 && !(isSwap && now.refused.length > 0))) return false;
  const givenUp = [...bansOf(now), ...displacedBy(now).map((rival) => [rival])];
  return givenUp.some((ban) => isWithin(ban, without(before.means, now.wanted)));
}

/** How far one rule refuses what the other asks for. */
function refusal(banning: Stance, asking: Stance): 'whole' | 'part' | undefined {
  const asked = without(asking.wanted, banning.wanted);
  const bans = bansOf(banning);
  if (bans.some((ban) => isEqual(ban, asked))) return banning.wanted.length > 0 || bans.length === 1 ? 'whole' : 'part';
  return banning.occasion.length === 0 && bans.some((ban) => isWithin(ban, asked)) ? 'part' : undefined;
}

/** The one term by which each of two rules differs from the other, if that is all. */
function soleDifference(a: string[], b: string[]): [string, string] | undefined {
  if (a.length !== b.length) return undefined;
  const [[ours, more], [theirs]] = [without(a, b), without(b, a)];
  return ours && theirs && !more ? [ours, theirs] : undefined;
}

function areRivals(a: Stance, b: Stance): boolean {
  const [ours = '', theirs = ''] = soleDifference(a.wanted, b.wanted) ?? [];
  return RIVALRY.has(ours) && RIVALRY.get(ours) === RIVALRY.get(theirs);
}

/** Whether two rules can apply at once. "In Go files" and "in YAML files" cannot; an exception settles nothing. */
function canMeet({ occasion: a }: Stance, { occasion: b }: Stance): boolean {
  const [ours = [], theirs = []] = [a, b].map((terms) => terms.filter((term) => !term.startsWith('unless:')));
  return isWithin(ours, theirs) || isWithin(theirs, ours);
}

export function relate(a: string, b: string): Relation {
  const [first, second] = [stanceOf(a), stanceOf(b)];
  if (a === b) return 'same';
  if (restates(first, second) || restates(second, first)) return runsBackwards(first, second) ? 'tension' : 'same';
  if (!canMeet(first, second)) return 'unrelated';

  const refusals = [refusal(first, second), refusal(second, first)];
  const isReversal = refusals.includes('whole') || areRivals(first, second);
  if (isReversal && isEqual(first.occasion, second.occasion)) return 'opposite';
  if (isReversal || refusals.includes('part')) return 'tension';

  const differInNumber = soleDifference(termsIn(first), termsIn(second))?.every((term) => /\d$/.test(term));
  return differInNumber && MEASURE.test(a) && MEASURE.test(b) ? 'tension' : 'unrelated';
}
