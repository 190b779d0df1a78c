import { isOneOff } from '../../core/statement.ts';
import { type Clause, clauseOpening, clausesIn, isQuestion, withoutSmallTalk } from './clause.ts';
import { foreignRuleIn } from './languages.ts';
import { asksToRecord, dictatedIn, remindedOf } from './requests.ts';
import { DOUBTFUL, judge, type Setting, type Verdict } from './verdict.ts';
import { HEDGE, POINTER, PRODUCT_BEHAVIOUR } from './vocabulary.ts';

export interface Reading extends Verdict {
  text: string;
}

const NEVER_AGAIN = /^(?:never|do not|don't)(?: ever)? do (?:that|this|it)(?: ever)? again\b/i;
const IN_PASSING = /^(?:keep|bear|have|as|like|i said)\b/i;
const STATES_FACT = /^(?!(?:it|i|you)\b)(?:\S+ ){1,6}?(?:is|are|has|have|runs?|uses?|needs?|lives?|takes?)\b/i;
const TELLS_WHAT = /\b(?:to|that) \w+ \w+ \w+/;

/** The first clause that is clear, which is also the longest. Failing that, the weightiest. */
function bestOf(clauses: Clause[], setting: Setting): Reading | undefined {
  // Only the clause that opens a sentence can be the one that was pointed at.
  const later: Setting = setting.keep === 'clause' ? { ...setting, keep: 'message' } : setting;
  const readings = clauses.map((clause, index) => ({ text: clause.text, ...judge(clause, index ? later : setting) }));
  return readings.find(({ isClear }) => isClear) ?? readings.sort((a, b) => b.weight - a.weight)[0];
}

/** Reads what follows "add to CLAUDE.md that", "remember to" or "I told you to". */
function readRequested(said: string, setting: Setting): Reading | undefined {
  const dictated = dictatedIn(said);
  const text = dictated ?? remindedOf(said);
  if (!text || isOneOff(said)) return undefined;
  const clause = clauseOpening(text);
  // "Remember to update the docs" is as often about the task in hand.
  const isErrand =
    IN_PASSING.test(said) || (/^remember/i.test(said) && (clause?.form === 'order' || /^we need/i.test(text)));
  const isFirm = dictated !== undefined || !isErrand;
  if (clause) return bestOf([clause], { ...setting, keep: isFirm ? 'clause' : 'message' });
  const isPlainFact = STATES_FACT.test(text) && ![POINTER, HEDGE, PRODUCT_BEHAVIOUR].some((words) => words.test(text));
  const isAskedFor = dictated !== undefined || /^remember that/i.test(said);
  return { text, weight: DOUBTFUL + Number(isFirm), isClear: isAskedFor && isPlainFact && !setting.inBrief };
}

/** The one rule, at most, that a sentence states. */
export function readSentence(sentence: string, previous: string, setting: Setting): Reading | undefined {
  const said = withoutSmallTalk(sentence);
  if (NEVER_AGAIN.test(said) && /^you /i.test(withoutSmallTalk(previous))) {
    return bestOf(clausesIn(`Never do this again: ${withoutSmallTalk(previous)}`).slice(0, 1), setting);
  }
  const requested = readRequested(said, setting);
  if (requested) return requested;

  const foreign = foreignRuleIn(said);
  if (foreign && !isQuestion(said) && !isOneOff(said)) {
    return { text: said, weight: DOUBTFUL + 1, isClear: foreign === 'clear' && !setting.inBrief };
  }

  if (!asksToRecord(said)) return bestOf(clausesIn(sentence), setting);
  const best = bestOf(
    clausesIn(sentence).filter(({ text }) => !asksToRecord(text)),
    setting,
  );
  if (best?.isClear || isQuestion(said) || !TELLS_WHAT.test(said)) return best;
  // The rule is somewhere in the request to write it down, and the person can edit it out.
  return { text: said, weight: DOUBTFUL, isClear: false };
}
