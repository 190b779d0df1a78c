import { groupBy, unique } from '../core/collections.ts';
import { remembering } from '../core/remembering.ts';
import { termsOf } from '../core/terms.ts';
import { oneLine } from '../core/text.ts';
import { wordsLike } from './grammar.ts';
import { type Stance, stanceOf } from './stance.ts';

/** `tension` is a possible contradiction, which is the user's to settle. */
type Relation = 'same' | 'opposite' | 'tension' | 'unrelated';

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

const VAGUE_VERBS = termsOf('add edit');

const MEASURE =
  wordsLike(String.raw`(?:under|below|above|over|than|most|least|max|maximum|min|minimum|limit|to|node|python|java|port) \d+
  \d+ ?(?:%|spaces?|chars?|characters?|columns?|lines?|words?|seconds?|minutes?)`);

const allTerms = ({ wanted, refused, occasion }: Stance): string[] => [
  ...wanted,
  ...refused.map((terms) => `!${terms.join('+')}`).sort(),
  ...occasion,
];

/** Equal for two wordings that plainly say the same, and never for opposites. */
export function ruleKey(text: string): string {
  const stance = stanceOf(text);
  return allTerms(stance).join(' ') + (stance.goal ? ` >${stance.goal}` : '') || oneLine(text).toLowerCase();
}

/** Of two rules that contradict each other, one `holds` all the marks in one of the sets that the other `opposes`. */
export function sidesOf(text: string): { holds: string[]; opposes: string[][] } {
  const stance = stanceOf(text);
  const { wanted } = stance;
  const bans = [...bansOf(stance), ...displacedBy(stance).map((rival) => [rival])];
  const measures = MEASURE.test(text);
  if (!measures && !wanted.some((term) => RIVALRY.has(term))) return { holds: wanted, opposes: bans };
  const blanked = (term: string): string => RIVALRY.get(term) ?? (measures ? term.replace(/\d+$/, '#') : term);
  const frame = (measures ? allTerms(stance) : wanted).map(blanked).sort().join(' ');
  return { holds: [...wanted, frame], opposes: [...bans, [frame]] };
}

const isWithin = (few: string[], many: string[]): boolean => few.every((term) => many.includes(term));

/** For each rule, others that may contradict it, found without comparing every pair. `limit` bounds each search. */
export function suspectsAmong<Rule extends { text: string }>(rules: Rule[], limit: number): [Rule, Rule[]][] {
  const sided = rules.map((rule) => ({ rule, ...sidesOf(rule.text) }));
  const held = sided.flatMap(({ rule, holds }) => unique(holds).map((mark) => ({ rule, mark, holds })));
  const holders = groupBy(held, ({ mark }) => mark);
  function holdersOfAll(marks: string[]): typeof held {
    const ofRarest = marks.map((mark) => holders.get(mark) ?? []).reduce((a, b) => (b.length < a.length ? b : a));
    return marks.length > 1 ? ofRarest.filter(({ holds }) => isWithin(marks, holds)) : ofRarest;
  }
  return sided.map(({ rule, opposes }) => {
    const others = opposes.flatMap((marks) => holdersOfAll(marks).slice(-limit)).map((other) => other.rule);
    return [rule, unique(others).filter((other) => other !== rule)];
  });
}

const isEqual = (a: string[], b: string[]): boolean => a.length === b.length && isWithin(a, b);
const without = (terms: string[], others: string[]): string[] => terms.filter((term) => !others.includes(term));

/** Whether `full` says all that `brief` does, and at most names what is refused in its place. */
function restates(full: Stance, brief: Stance): boolean {
  if (!isEqual(full.occasion, brief.occasion) || !isEqual(full.wanted, brief.wanted)) return false;
  if (!brief.refused.every((ban) => full.refused.some((other) => isEqual(ban, other)))) return false;
  return brief.wanted.length > 0 || (brief.refused.length > 0 && brief.refused.length === full.refused.length);
}

const differInDirection = ({ goal: a }: Stance, { goal: b }: Stance): boolean =>
  a !== undefined && b !== undefined && a !== b;

/** What a rule refuses beyond what it asks for. A bare "don't write" or "don't touch" refuses nothing in particular. */
function bansOf({ wanted, refused }: Stance): string[][] {
  return refused.map((ban) => without(ban, wanted)).filter((ban) => without(ban, VAGUE_VERBS).length > 0);
}

/** "Use bun", with nothing to narrow it, leaves no room for yarn. */
function displacedBy({ wanted, means: [choice = ''], occasion }: Stance): string[] {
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
  if (restates(first, second) || restates(second, first)) return differInDirection(first, second) ? 'tension' : 'same';
  if (!canMeet(first, second)) return 'unrelated';

  const refusals = [refusal(first, second), refusal(second, first)];
  const isReversal = refusals.includes('whole') || areRivals(first, second);
  if (isReversal && isEqual(first.occasion, second.occasion)) return 'opposite';
  if (isReversal || refusals.includes('part')) return 'tension';

  const differInNumber = soleDifference(allTerms(first), allTerms(second))?.every((term) => /\d$/.test(term));
  return differInNumber && MEASURE.test(a) && MEASURE.test(b) ? 'tension' : 'unrelated';
}

/** What any package manager, test runner or formatter is for. */
const PURPOSES = termsOf('install add manage package dependency test lint format indent');
/** "The main branch" is "main", and what goes in a commit's message goes in the commit. */
const LONG_NAME = /(?<=\b(?:main|master|develop)) branch\b|(?<=\bcommit) messages?\b/gi;
/** To add something to a place is to have it there. */
const PLACING = /\b(?:add|include) ([^,;]{1,60}?) (?:to|in) /i;

/** "Never commit without running the tests" is "run the tests before committing". */
function asPrecondition(stance: Stance): Stance {
  const { wanted, refused, occasion } = stance;
  const [act, another] = refused;
  const isException = occasion.length > 0 && occasion.every((term) => term.startsWith('unless:'));
  if (!act || another || wanted.length > 0 || !isException) return stance;
  const needed = occasion.map((term) => term.replace('unless:', ''));
  return { ...stance, wanted: needed, refused: [], occasion: act.map((term) => `before:${term}`) };
}

const gistOf = remembering(
  (text): Stance => asPrecondition(stanceOf(text.replace(LONG_NAME, '').replace(PLACING, '$1 in '))),
);

/** What is left of "install packages with pnpm" or "use pnpm for dependencies" without the tool's purpose. */
const choiceIn = ({ wanted, occasion }: Stance): string[] =>
  without([...wanted, ...occasion.map((term) => term.replace(/^in:/, ''))], PURPOSES);

/** Whether `brief` adds nothing beside `full`. Looser than `relate`, as it only spares a line and both lessons stay. */
export function covers(full: string, brief: string): boolean {
  const [ours, theirs] = [gistOf(full), gistOf(brief)];
  if (allTerms(theirs).length === 0 || differInDirection(ours, theirs)) return false;
  const isSameChoice = displacedBy(ours).length > 0 && isEqual(ours.wanted, choiceIn(theirs));
  if (!isSameChoice && !isEqual(ours.occasion, theirs.occasion)) return false;
  // One shared word says little: "write tests" is not "run the tests", nor "no mocks" "never delete mocks".
  const isSpecific = (terms: string[]): boolean => terms.length > 1 || theirs.occasion.length > 0;
  const isWanted =
    isEqual(theirs.wanted, ours.wanted) ||
    theirs.wanted.length === 0 ||
    isSameChoice ||
    (isWithin(theirs.wanted, ours.wanted) && isSpecific(theirs.wanted));
  const isRefused = (ban: string[]): boolean =>
    ours.refused.some((other) => isEqual(other, ban) || (other.length > 1 && isWithin(other, ban)));
  return isWanted && theirs.refused.every(isRefused);
}
