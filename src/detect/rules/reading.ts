import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import { isOneOff } from '../../core/statement.ts';
import { type Clause, clauseOpening, clausesIn, isQuestion, withoutSmallTalk } from './clause.ts';
import { foreignRuleIn } from './languages.ts';
import { asksToRecord, dictatedIn, remindedOf } from './requests.ts';
import { DOUBTFUL, judge, type Setting, type Verdict } from './verdict.ts';
import { HEDGE, POINTER, PRODUCT_BEHAVIOUR } from './vocabulary.ts';

export interface Reading extends Verdict {
  text: string;
}

const IN_PASSING = /^(?:keep|bear|have|as|like|i said)\b/i;
const STATES_FACT = /^(?!(?:it|i|you)\b)(?:\S+ ){1,6}?(?:is|are|has|have|runs?|uses?|needs?|lives?|takes?|cannot)\b/i;
const TELLS_WHAT = /\b(?:to|that) \w+ \w+ \w+/;

/** The first clause that is clear, which is also the longest. Failing that, the weightiest. */
function bestOf(clauses: Clause[], setting: Setting): Reading | undefined {
  // Only the clause that opens a sentence can be the one that was pointed at.
  const later: Setting = setting.keep === 'clause' ? { ...setting, keep: 'message' } : setting;
  const first = clauses.find(({ form }) => form !== 'remark') ?? clauses[0];
  const readings = clauses.map((clause) => ({
    text: clause.text,
    ...judge(clause, clause === first ? setting : later),
  }));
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
  if (clause && clause.form !== 'remark') {
    const { weight, isClear } = judge(clause, { ...setting, keep: isFirm ? 'clause' : 'message' });
    return { text: clause.text, weight: Math.max(weight, DOUBTFUL), isClear };
  }
  const isPlainFact = STATES_FACT.test(text) && ![POINTER, HEDGE, PRODUCT_BEHAVIOUR].some((words) => words.test(text));
  const isAskedFor = dictated !== undefined || /^remember that/i.test(said);
  return { text, weight: DOUBTFUL + Number(isFirm), isClear: isAskedFor && isPlainFact && !setting.inBrief };
}

/** "Don't edit it by hand" means nothing without the words before it. */
function inContext(reading: Reading | undefined, sentence: string, previous: string): Reading | undefined {
  if (!reading?.leansBack) return reading;
  const lead = sentence.slice(0, Math.max(0, sentence.indexOf(reading.text)));
  const text = withoutSmallTalk(`${withoutSmallTalk(lead) ? '' : `${previous} `}${lead}${reading.text}`.trim());
  return text.length > reading.text.length && text.length <= MAX_LESSON_CHARS ? { ...reading, text } : undefined;
}

/** The one rule, at most, that a sentence states. */
export function readSentence(sentence: string, previous: string, setting: Setting): Reading | undefined {
  const said = withoutSmallTalk(sentence);
  const requested = readRequested(said, setting);
  if (requested) return requested;

  const foreign = foreignRuleIn(said);
  if (foreign && !isQuestion(said) && !isOneOff(said)) {
    return { text: said, weight: DOUBTFUL + 1, isClear: foreign === 'clear' && !setting.inBrief };
  }

  const asks = asksToRecord(said);
  const best = bestOf(
    clausesIn(sentence).filter(({ text }) => !asks || !asksToRecord(text)),
    setting,
  );
  // In whatever words it is put, the person has asked for it to be kept, and can edit it.
  const isToBeKept = asks
    ? !best?.isClear && TELLS_WHAT.test(said) && !POINTER.test(said)
    : !best && setting.keep === 'clause';
  if (isToBeKept && !isQuestion(said) && !isOneOff(said)) return { text: said, weight: DOUBTFUL + 1, isClear: false };
  return inContext(best, sentence, previous);
}
