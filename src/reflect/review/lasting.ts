/** Whether a sentence that the user really typed was meant for more than the task in hand. */
import { isOneOff } from '../../core/statement.ts';
import { EVERYWHERE, HENCEFORTH, IN_THIS_PROJECT, openingWith, wordsLike } from '../../core/wording.ts';
import { clauseOpening, withoutSmallTalk } from '../../detect/rules/clause.ts';
import { masked } from '../../detect/rules/sentences.ts';
import {
  HEDGE,
  IN_HAND,
  POINTER,
  PRODUCT_BEHAVIOUR,
  PRODUCT_PART,
  VERB,
  WAY_OF_WORKING,
} from '../../detect/rules/vocabulary.ts';

const LASTING =
  wordsLike(`always, never, whenever, (?:every|each|any) ?time, in general, by default, remember, as a rule
  ${HENCEFORTH}, ${EVERYWHERE}, ${IN_THIS_PROJECT}`);
const REQUEST = wordsLike(`(?:can|could|would|will) (?:you|we), let'?s, let (?:me|us), go ahead
  (?:i|we)(?:'d| would)? (?:just |also )?(?:want|need|like) (?:to|you|a|an|the), (?:i|we)(?:'ll| will| just| have|'ve|'m| am)`);
const ERRAND = openingWith(
  `${VERB}, continue, proceed, revert, undo, redo, investigate, find, refactor, replace, address, resolve, debug, finish
  analy[sz]e, improve, optimi[sz]e, have a look, patch, study, compare, research, gather`,
);
const PREFERENCE = openingWith('use, prefer, favou?r, stick, follow, avoid, do not, keep, treat, ask');

/** "Add a coupon field", "can you rerun the tests": work to be done once. */
export function isErrand(sentence: string): boolean {
  const said = masked(sentence);
  const core = withoutSmallTalk(said).slice(clauseOpening(said)?.front.length ?? 0);
  return !LASTING.test(said) && (REQUEST.test(said) || (ERRAND.test(core) && !PREFERENCE.test(core)));
}

/** `message` is the one that holds the sentence, where "just this once" may stand a sentence away. */
export function isForTheTask(sentence: string, message: string): boolean {
  const said = masked(sentence);
  const form = clauseOpening(said)?.form;
  const isDemand = form === 'ban' || form === 'order' || form === 'duty' || form === 'norm';
  if (isDemand && (PRODUCT_PART.test(said) || PRODUCT_BEHAVIOUR.test(said))) return true;
  if (LASTING.test(said)) return false;
  if (isErrand(sentence) || isOneOff(message) || [POINTER, IN_HAND, HEDGE].some((words) => words.test(said)))
    return true;
  // "Don't round the total" and "the total should be rounded" specify a feature, and not how to work.
  return isDemand && !WAY_OF_WORKING.test(sentence);
}
