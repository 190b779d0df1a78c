import { sumOf } from '../../core/collections.ts';
import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import { plainWording, wordsLike } from '../../core/wording.ts';
import { isQuestion, withoutSmallTalk } from './clause.ts';
import { apartFrom, listsRequirements, listsRules } from './lists.ts';
import type { Line, Prose } from './prose.ts';
import { readSentence } from './reading.ts';
import { asksToRecord, asksToRecordThat, toRemember } from './requests.ts';
import { respelled, sentencesOf } from './sentences.ts';
import type { Setting, Verdict } from './verdict.ts';

export interface Statement {
  text: string;
  /** `remember:` leaves no doubt, whatever follows it. */
  verdict: Verdict | 'demanded';
  /** The sentence or line that it was read from, as typed. */
  quote: string;
}

const BRIEF_CHARS = 1500;
const REMARK_CHARS = 160;
const MAX_SURE = 20;

const ASKS_FOR_WORK = wordsLike(
  String.raw`(?<=^|[.!?] |please |can you |let's |to )(?:add|implement|build|create|write|change|make(?! sure))`,
);

export const isSure = ({ verdict }: Statement): boolean => verdict === 'plain' || verdict === 'demanded';

const endsInQuestion = (sentence: string): boolean => isQuestion(sentence.split(', ').at(-1) ?? '');

const saysMore = (lines: Line[]): boolean =>
  lines.flatMap(({ text }) => sentencesOf(text)).filter(withoutSmallTalk).length > 1;

function remembered({ text, lead }: Line, above?: Line): string | undefined {
  const isListed = toRemember(lead ?? above?.text ?? '') === '';
  return toRemember(plainWording(text)) ?? (isListed ? text : undefined);
}

function statementsOfLine({ text, lead = '' }: Line, around: Setting): Statement[] {
  const inBrief = around.inBrief || listsRequirements(lead);
  const quotes = sentencesOf(text);
  const sentences = quotes.map((quote) => apartFrom(lead, respelled(plainWording(quote))));
  return sentences.flatMap((sentence, index) => {
    const isListed = index === 0 && listsRules(lead) && !inBrief;
    const dictated = isListed || asksToRecordThat(sentences[index + 1] ?? '');
    const reading = readSentence(sentence, { ...around, inBrief, dictated });
    // A rule that is cut short may have lost its exception.
    if (!reading || reading.text.length > MAX_LESSON_CHARS) return [];
    // An opinion that runs on into a question is still being discussed.
    return reading.verdict !== 'plain' && endsInQuestion(sentence) ? [] : { ...reading, quote: quotes[index] ?? text };
  });
}

/** The rules that one message states, and the likeliest one that it may state. */
export function statementsIn({ lines, isDocument }: Prose, moment: Pick<Setting, 'vouched' | 'refused'>): Statement[] {
  const chars = sumOf(lines, ({ text }) => text.length);
  const setting: Setting = {
    refused: moment.refused,
    vouched: moment.vouched || lines.some(({ text }) => asksToRecord(text)),
    besideTask: chars > REMARK_CHARS || saysMore(lines) || lines.some(({ text }) => ASKS_FOR_WORK.test(text)),
    inBrief: chars > BRIEF_CHARS,
  };
  const statements = lines.flatMap((line, index): Statement[] => {
    // Prompt templates say "Remember:" too.
    const text = isDocument && index > 0 ? undefined : remembered(line, lines[index - 1]);
    if (text !== undefined) return text ? [{ text, quote: line.text, verdict: 'demanded' }] : [];
    return isDocument ? [] : statementsOfLine(line, setting);
  });
  const doubtful = statements.find(({ verdict }) => verdict === 'likely') ?? statements.find((each) => !isSure(each));
  return [...statements.filter(isSure).slice(0, MAX_SURE), ...(doubtful ? [doubtful] : [])];
}
