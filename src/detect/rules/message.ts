import { sumOf } from '../../core/collections.ts';
import { MAX_LESSON_CHARS } from '../../core/lesson.ts';
import { stanceOf } from '../../core/stance.ts';
import { plainWording, wordsLike } from '../../core/wording.ts';
import { apartFrom, listsRequirements, listsRules } from './lists.ts';
import type { Line, Prose } from './prose.ts';
import { type Reading, readSentence } from './reading.ts';
import { asksToRecord, asksToRecordThat, toRemember } from './requests.ts';
import { respelled, sentencesOf } from './sentences.ts';
import { DOUBTFUL, type Setting } from './verdict.ts';

export interface Statement extends Reading {
  /** The sentence or line that it was read from, as typed. */
  quote: string;
}

/** The weight of `remember:`, which leaves no doubt. */
export const CERTAIN = Number.POSITIVE_INFINITY;
const BRIEF_CHARS = 1500;
const MAX_DOUBTFUL = 2;
const MAX_CLEAR = 20;

const ASKS_FOR_WORK = wordsLike(
  String.raw`(?<=^|[.!?] |please |can you |let's |to )(?:add|implement|build|create|write|change|make(?! sure))`,
);

/** "I prefer 2" answers a question. */
const FRAGMENT = /^[\w']+(?: \S+)?(?: \S{1,2})?$/;

const REPROACH =
  wordsLike(String.raw`why (?:did|are|do|would|aren'?t|didn'?t) you, told you, (?:second|third|many) times?
  you(?:'re| are| have)? (?:keep|still|forgot|missed|didn'?t|shouldn'?t have|(?!need)\w+ed), \w+ing again, not (?:like (?:this|that)|ok|how we)`);

function saysSomething({ text, isClear }: Reading): boolean {
  if (!isClear && FRAGMENT.test(text)) return false;
  const { wanted, refused, occasion } = stanceOf(text);
  return wanted.length + refused.flat().length + occasion.length > 0 && !/[:：]$/.test(text);
}

function remembered({ text, lead }: Line, above?: Line): string | undefined {
  const isListed = toRemember(lead ?? above?.text ?? '') === '';
  return toRemember(plainWording(text)) ?? (isListed ? text : undefined);
}

function statementsOfLine({ text, lead = '' }: Line, around: Setting): Statement[] {
  const setting = listsRequirements(lead) ? { ...around, inBrief: true } : around;
  const quotes = sentencesOf(text);
  const sentences = quotes.map((quote) => apartFrom(lead, respelled(plainWording(quote))));
  return sentences.flatMap((sentence, index) => {
    const isListed = index === 0 && listsRules(lead) && !setting.inBrief;
    const isPointedAt = isListed || (setting.keep && asksToRecordThat(sentences[index + 1] ?? ''));
    const reading = readSentence(
      sentence,
      sentences[index - 1] ?? '',
      isPointedAt ? { ...setting, keep: 'clause' } : setting,
    );
    if (!reading || (!reading.isClear && reading.weight < DOUBTFUL) || !saysSomething(reading)) return [];
    // A rule that is cut short may have lost its exception.
    const isClear = reading.isClear && reading.text.length <= MAX_LESSON_CHARS;
    return { ...reading, isClear, quote: quotes[index] ?? text };
  });
}

/** The rules that one message states or may state. */
export function statementsIn(
  { lines, isDocument }: Prose,
  moment: Pick<Setting, 'stopped' | 'saved' | 'conceded' | 'programs'>,
): Statement[] {
  const setting: Setting = {
    ...moment,
    reproaches: lines.some(({ text }) => REPROACH.test(text)),
    keep: !isDocument && lines.some(({ text }) => asksToRecord(text)) ? 'message' : undefined,
    besideTask: lines.some(({ text }) => ASKS_FOR_WORK.test(text)),
    inBrief: isDocument || sumOf(lines, ({ text }) => text.length) > BRIEF_CHARS,
  };
  const statements = lines.flatMap((line, index): Statement[] => {
    // Prompt templates say "Remember:" too.
    const text = isDocument && index > 0 ? undefined : remembered(line, lines[index - 1]);
    if (text !== undefined) return text ? [{ text, quote: line.text, weight: CERTAIN, isClear: true }] : [];
    return statementsOfLine(line, setting).map((found) => ({ ...found, isClear: found.isClear && !isDocument }));
  });
  const doubtful = statements.filter(({ isClear }) => !isClear).sort((a, b) => b.weight - a.weight);
  return [...statements.filter(({ isClear }) => isClear).slice(0, MAX_CLEAR), ...doubtful.slice(0, MAX_DOUBTFUL)];
}
