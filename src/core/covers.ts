/** Looser than `relate`, which merges lessons: this only spares a context a line, and both lessons stay. */
import { remembering } from './remembering.ts';
import { type Stance, stanceOf } from './stance.ts';
import { displacedBy, isEqual, isWithin, runsBackwards, termsIn, without } from './statement.ts';
import { termsOf } from './terms.ts';

const PURPOSES = termsOf('install add manage package dependency test lint format indent');
/** "The main branch" is "main", and what goes in a commit's message goes in the commit. */
const LONG_NAME = /(?<=\b(?:main|master|develop)) branch\b|(?<=\bcommit) messages?\b/gi;
/** To add something to a place is to have it there. */
const PLACING = /\b(?:add|include) ([^,;]{1,60}?) (?:to|in) /i;

/** "Never commit without running the tests" is "run the tests before committing". */
function asPrecondition(stance: Stance): Stance {
  const { wanted, refused, occasion } = stance;
  const [deed, another] = refused;
  const isException = occasion.length > 0 && occasion.every((term) => term.startsWith('unless:'));
  if (!deed || another || wanted.length > 0 || !isException) return stance;
  const needed = occasion.map((term) => term.replace('unless:', ''));
  return { ...stance, wanted: needed, refused: [], occasion: deed.map((term) => `before:${term}`) };
}

const gistOf = remembering(
  (text): Stance => asPrecondition(stanceOf(text.replace(LONG_NAME, '').replace(PLACING, '$1 in '))),
);

/** What is left of "install packages with pnpm" or "use pnpm for dependencies" without what any such tool is for. */
const choiceIn = ({ wanted, occasion }: Stance): string[] =>
  without([...wanted, ...occasion.map((term) => term.replace(/^in:/, ''))], PURPOSES);

/** Whether an agent that is told `full` gains nothing from being told `brief` too. */
export function covers(full: string, brief: string): boolean {
  const [ours, theirs] = [gistOf(full), gistOf(brief)];
  if (termsIn(theirs).length === 0 || runsBackwards(ours, theirs)) return false;
  const isSameChoice = displacedBy(ours).length > 0 && isEqual(ours.wanted, choiceIn(theirs));
  if (!isSameChoice && !isEqual(ours.occasion, theirs.occasion)) return false;
  // One shared word says little: "write tests" is not "run the tests", nor "no mocks" "never delete mocks".
  const isTelling = (terms: string[]): boolean => terms.length > 1 || theirs.occasion.length > 0;
  const isWanted =
    isEqual(theirs.wanted, ours.wanted) ||
    theirs.wanted.length === 0 ||
    isSameChoice ||
    (isWithin(theirs.wanted, ours.wanted) && isTelling(theirs.wanted));
  const isRefused = (ban: string[]): boolean =>
    ours.refused.some((other) => isEqual(other, ban) || (other.length > 1 && isWithin(other, ban)));
  return isWanted && theirs.refused.every(isRefused);
}
