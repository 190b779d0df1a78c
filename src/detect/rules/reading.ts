import { isOneOff } from '../../core/statement.ts';
import { clauseOpening, clausesIn, isQuestion, withoutSmallTalk } from './clause.ts';
import { foreignRuleIn } from './languages.ts';
import { asksToRecord, dictatedIn, remindedOf } from './requests.ts';
import { masked } from './sentences.ts';
import { signalsOf, standsAlone } from './signals.ts';
import { judge, type Setting, type Verdict } from './verdict.ts';
import { IN_HAND, PRODUCT_BEHAVIOUR } from './vocabulary.ts';

export interface Reading {
  text: string;
  verdict: Verdict;
}

const STATES_FACT =
  /^(?!(?:it|i|you)\b)(?:\S+ ){1,6}?(?:(?:is|are)(?! \w+ing\b)|has|have|runs?|uses?|needs?|lives?|takes?|cannot)\b/i;
/** "Remember to update the docs" and "as I said, use the cache" are as often about the task in hand. */
const IN_PASSING =
  /^(?:remember,? (?!that|(?:to )?(?:don'?t|do not|never|always|not)\b)|(?:keep|bear|have|as|like|i said)\b)/i;

/** Whether a sentence can be told as a rule once somebody vouches for it: it is whole, and no errand or feature. */
export function couldLast(text: string): boolean {
  const clause = clauseOpening(text);
  if (!clause) return standsAlone({ text, core: masked(text), front: '', before: '' }) && !PRODUCT_BEHAVIOUR.test(text);
  const { aboutProduct, aboutWork, absolute, lasting, manner } = signalsOf(clause);
  const isErrand = (clause.form === 'order' || clause.form === 'duty') && !(aboutWork || absolute || lasting || manner);
  return standsAlone(clause) && !aboutProduct && !isErrand;
}

/** A reminder is as often of an errand, of how things stand today, or of the task beside it. */
function remindsOfRule(said: string, text: string, { besideTask, vouched }: Setting): boolean {
  if (IN_PASSING.test(said)) return false;
  const clause = clauseOpening(text);
  if (/^(?:i|how)\b/i.test(said)) {
    const signals = clause?.form === 'ban' ? signalsOf(clause) : undefined;
    return Boolean(signals?.manner || signals?.aboutWork);
  }
  if (!/^remember/i.test(said)) return true;
  return (vouched || !besideTask) && !IN_HAND.test(text) && !/^(?:we|you|i) (?:need to|have (?!to))/i.test(text);
}

/** Reads what follows "add to CLAUDE.md that", "remember that" or "I told you to". */
function readRequested(said: string, text: string, setting: Setting): Reading | undefined {
  const clause = clauseOpening(text);
  const dictated = !setting.inBrief && (asksToRecord(said) || remindsOfRule(said, text, setting));
  if (!clause) {
    const mayLast = STATES_FACT.test(text) && couldLast(text);
    if (mayLast && dictated) return { text, verdict: 'plain' };
    const isLikely = mayLast && /^remember that /i.test(said) && !setting.inBrief && !IN_HAND.test(text);
    return isLikely ? { text, verdict: 'likely' } : undefined;
  }
  const verdict = judge(clause, { ...setting, dictated, vouched: true });
  return verdict && { text: clause.text, verdict };
}

/** The one rule, at most, that a sentence states. */
export function readSentence(sentence: string, setting: Setting): Reading | undefined {
  const said = withoutSmallTalk(sentence);
  const requested = dictatedIn(said) ?? remindedOf(said);
  if (requested) return isOneOff(said) ? undefined : readRequested(said, requested, setting);

  const foreign = foreignRuleIn(said);
  if (foreign)
    return setting.inBrief || isQuestion(said) || isOneOff(said) ? undefined : { text: said, verdict: foreign };

  const readings = clausesIn(sentence)
    .filter(({ text }) => !asksToRecord(text))
    .flatMap((clause, at): Reading | [] => {
      // Only the clause that opens a sentence can be the one that was pointed at.
      const verdict = judge(clause, at === 0 ? setting : { ...setting, dictated: false });
      return verdict ? { text: clause.text, verdict } : [];
    });
  // The first is also the longest.
  return readings.find(({ verdict }) => verdict === 'plain') ?? readings[0];
}
