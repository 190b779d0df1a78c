import { uniqueBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import type { Rule } from '../core/kinds/rule.ts';
import { MAX_LESSON_CHARS } from '../core/lesson.ts';
import { partsOfNote } from '../core/note.ts';
import type { Call, Session, Step } from '../core/session.ts';
import { isOneOff, relate } from '../core/statement.ts';
import { taggedIds } from '../core/tag.ts';
import { termsOf } from '../core/terms.ts';
import { oneLine } from '../core/text.ts';
import { plainWording } from '../core/wording.ts';
import { isRisky } from './pitfalls/risk.ts';
import { isQuestion, withoutSmallTalk } from './rules/clause.ts';
import { type Claim, ruleFinding } from './rules/finding.ts';
import { sentencesOf } from './rules/sentences.ts';
import { type Turn, turnsOf } from './rules/turns.ts';
import { POINTER } from './rules/vocabulary.ts';
import { commandsOf, onlyReads } from './work/commands.ts';
import { failed, worked } from './work/outcome.ts';

/** Anything shorter is found by chance. */
const MIN_QUOTE_CHARS = 6;
const MAX_COMMAND_CHARS = 120;
const MAX_NOTES = 10;

const PLACEHOLDER = /<the rule|<their words/;
const CODE_SPAN = /`([^`]{2,200})`/g;
/** Words that a note may add to the person's without saying more. */
const FRAMING = termsOf('always never use prefer instead');

/** What can be said for sure, and the id of the event that shows it. */
interface Grounded extends Pick<Claim, 'text' | 'category'> {
  event: string;
}

const comparable = (text: string): string =>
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

function groundedInWords(lesson: string, quote: string, turns: Turn[]): Grounded | undefined {
  const turn = turns.findLast((earlier) => sentencesQuoted(earlier, quote));
  const sentence = turn ? plainWording(sentencesQuoted(turn, quote)) : '';
  if (!turn || isQuestion(sentence) || isOneOff(sentence) || sentence.length > MAX_LESSON_CHARS) return undefined;

  const said = withoutSmallTalk(sentence);
  const typed = new Set([...termsOf(said), ...FRAMING]);
  const terms = termsOf(lesson);
  const added = terms.filter((term) => !typed.has(term));
  const relation = relate(lesson, said);
  if (relation === 'same' && added.length === 0) return { text: lesson, category: 'rule', event: turn.step.id };
  // The note still vouches that the person's own sentence is a rule, if that is what it is about.
  const isAboutIt = added.length <= terms.length / 2 && relation !== 'opposite' && relation !== 'tension';
  return isAboutIt && !POINTER.test(said) ? { text: said, category: 'rule', event: turn.step.id } : undefined;
}

const lineOf = ({ input }: Call): string => input.command?.trim() ?? '';
const isQuotable = (line: string): boolean => line !== '' && line.length <= MAX_COMMAND_CHARS && !/[`\n#]/.test(line);

/** The text is made of the two commands alone: neither the error nor the note's own words get into it. */
function groundedInFailure(lesson: string, quote: string, calls: Call[]): Grounded | undefined {
  const at = calls.findLastIndex((call) => failed(call) && comparable(call.result?.output ?? '').includes(quote));
  const failure = calls[at];
  if (!failure || !isQuotable(lineOf(failure))) return undefined;

  const named = [...lesson.matchAll(CODE_SPAN)]
    .map(([, span = '']) => span)
    .filter((span) => !lineOf(failure).includes(span));
  const later = calls.slice(at + 1).filter(worked);
  const remedy = later.find((call) => named.some((span) => lineOf(call).includes(span)));
  if (!remedy || !isQuotable(lineOf(remedy)) || commandsOf(remedy).some((command) => isRisky(command)))
    return undefined;

  const [tried, then] = [`\`${lineOf(failure)}\``, `\`${lineOf(remedy)}\``];
  const passedAfter = later.slice(later.indexOf(remedy)).some((call) => lineOf(call) === lineOf(failure));
  if (passedAfter && !onlyReads(remedy))
    return { text: `${tried} failed until ${then} was run.`, category: 'fact', event: failure.id };
  const aim = commandsOf(failure).at(-1)?.words.slice(0, 2) ?? [];
  const isSameJob = commandsOf(remedy).some(({ words }) => aim.some((word) => words.includes(word)));
  return isSameJob ? { text: `${tried} failed; ${then} worked.`, category: 'fact', event: failure.id } : undefined;
}

function findingOf(session: Session, reply: Step, note: string): Finding<Rule> {
  const { lesson, quotes } = partsOfNote(note);
  const earlier = { ...session, steps: session.steps.slice(0, session.steps.indexOf(reply)) };
  const turns = turnsOf(earlier);
  const calls = earlier.steps.flatMap((step) => (step.kind === 'call' ? step : []));
  const [grounded] = quotes
    .map(comparable)
    .filter((quote) => quote.length >= MIN_QUOTE_CHARS)
    .flatMap((quote) => groundedInWords(lesson, quote, turns) ?? groundedInFailure(lesson, quote, calls) ?? []);

  const { text, category } = grounded ?? { text: lesson, category: 'fact' as const };
  const trusted = grounded !== undefined;
  const finding = ruleFinding(session, reply, {
    text,
    category,
    quote: note,
    origin: 'assistant',
    trusted,
    confidence: trusted ? 0.7 : 0.3,
  });
  return grounded ? { ...finding, events: [reply.id, grounded.event] } : finding;
}

/** What the agent noted as worth keeping. A note is trusted only as far as the session itself bears it out. */
export function notesOf(session: Session): Finding<Rule>[] {
  if (session.headless) return [];
  const notes = session.steps
    .flatMap((step) => (step.kind === 'reply' ? (step.notes ?? []).map((note) => ({ step, note })) : []))
    .filter(({ note }) => taggedIds(note).length === 0 && !PLACEHOLDER.test(note) && termsOf(note).length > 1);
  const findings = uniqueBy(notes, ({ note }) => note)
    .slice(0, MAX_NOTES)
    .map(({ step, note }) => findingOf(session, step, note));
  return uniqueBy(findings, ({ id }) => id);
}
