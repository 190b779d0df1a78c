/** How far a session bears out a lesson that the agent or a model put into words. */
import { type Facts, MAX_LESSON_CHARS } from '../core/lesson.ts';
import type { Call } from '../core/session.ts';
import { termsOf } from '../core/terms.ts';
import { oneLine } from '../core/text.ts';
import { sentencesOf } from '../language/clause.ts';
import { isOneOff, plainWording } from '../language/grammar.ts';
import { relate } from '../language/relations.ts';
import { isQuestion, withoutSmallTalk } from '../language/rules/chat.ts';
import { couldLast } from '../language/rules/index.ts';
import { stanceOf } from '../language/stance.ts';
import { commandsOf, onlyReads } from '../shell/commands.ts';
import type { RuleFields, Turn } from './rules/index.ts';

/** Anything shorter is found by chance. */
export const MIN_QUOTE_CHARS = 6;
const MAX_COMMAND_CHARS = 120;

/** Words that a lesson may add to the person's without saying more. */
const FRAMING = termsOf('always never use prefer instead');

/** What can be said for sure, and the id of the event that shows it. */
export interface Grounded extends Pick<RuleFields, 'text' | 'category'> {
  event: string;
  facts?: Facts;
}

export const comparable = (text: string): string =>
  oneLine(plainWording(text))
    .toLowerCase()
    .replace(/[.!。]$/, '');

/** The whole sentences in which the person typed the quote, so that no "never" before it is lost. */
function sentencesQuoted({ prose }: Turn, quote: string): string {
  if (prose.isDocument) return '';
  const line = prose.lines.find(({ text }) => comparable(text).includes(quote));
  const sentences = sentencesOf(line?.text ?? '');
  const whole = sentences.find((sentence) => comparable(sentence).includes(quote));
  return whole ?? (line && line.text.length <= MAX_LESSON_CHARS ? line.text : '');
}

const refuses = (text: string): boolean => stanceOf(text).refused.length > 0;

export function groundedInWords(lesson: string, quote: string, turns: readonly Turn[]): Grounded | undefined {
  const turn = turns.findLast((earlier) => sentencesQuoted(earlier, quote));
  const sentence = turn ? plainWording(sentencesQuoted(turn, quote)) : '';
  if (!turn || isQuestion(sentence) || isOneOff(sentence) || sentence.length > MAX_LESSON_CHARS) return undefined;

  const said = withoutSmallTalk(sentence);
  if (!couldLast(said)) return undefined;
  const typed = new Set([...termsOf(said), ...FRAMING]);
  const terms = termsOf(lesson);
  const added = terms.filter((term) => !typed.has(term));
  const relation = relate(lesson, said);
  if (relation === 'same' && added.length === 0) return { text: lesson, category: 'rule', event: turn.step.id };
  // The lesson still vouches that the person's own sentence is a rule, if that is what it is about.
  const isAboutIt = added.length <= terms.length / 2 && relation !== 'opposite' && relation !== 'tension';
  return isAboutIt && refuses(lesson) === refuses(said)
    ? { text: said, category: 'rule', event: turn.step.id }
    : undefined;
}

export const lineOf = ({ input }: Call): string => input.command?.trim() ?? '';
export const isQuotable = (line: string): boolean =>
  line !== '' && line.length <= MAX_COMMAND_CHARS && !/[`\n#]/.test(line);

/** A remedy ran `before` the failed command passed, or did its job `instead`. `later` are the calls that then worked. */
export function howItHelped(failure: Call, remedy: Call, later: Call[]): 'before' | 'instead' | undefined {
  const passedAfter = later.slice(later.indexOf(remedy)).some((call) => lineOf(call) === lineOf(failure));
  if (passedAfter && !onlyReads(remedy)) return 'before';
  const aim = commandsOf(failure).at(-1)?.words.slice(0, 2) ?? [];
  return commandsOf(remedy).some(({ words }) => aim.some((word) => words.includes(word))) ? 'instead' : undefined;
}

export const codeSpansIn = (text: string): string[] =>
  [...text.matchAll(/`([^`]+)`/g)].map(([, span = '']) => span).filter((span) => span.length > 1);
