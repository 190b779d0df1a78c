import { unique, uniqueBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import { type Rule, taggedIds } from '../core/lesson.ts';
import { partsOfNote } from '../core/note.ts';
import { allSteps, type Call, type Course, type Step } from '../core/session.ts';
import { termsOf } from '../core/terms.ts';
import { follow } from '../core/views.ts';
import { commandsOf } from '../shell/commands.ts';
import { isRisky } from '../shell/risk.ts';
import {
  codeSpansIn,
  comparable,
  type Grounded,
  groundedInWords,
  howItHelped,
  isQuotable,
  lineOf,
  MIN_QUOTE_CHARS,
} from './grounds.ts';
import { ruleFinding, turnsOf } from './rules/index.ts';
import { failed, worked } from './work/failed.ts';

const MAX_NOTES = 10;

const PLACEHOLDER = /<the rule|<their words/;

/** The text is made of the two commands alone: neither the error nor the note's own words get into it. */
function groundedInFailure(lesson: string, quote: string, calls: Call[]): Grounded | undefined {
  const at = calls.findLastIndex((call) => failed(call) && comparable(call.result?.output ?? '').includes(quote));
  const failure = calls[at];
  if (!failure || !isQuotable(lineOf(failure))) return undefined;

  const named = codeSpansIn(lesson).filter((span) => !lineOf(failure).includes(span));
  const later = calls.slice(at + 1).filter(worked);
  const remedy = later.find((call) => named.some((span) => lineOf(call).includes(span)));
  if (!remedy || !isQuotable(lineOf(remedy)) || commandsOf(remedy).some((command) => isRisky(command)))
    return undefined;

  const [tried, then] = [`\`${lineOf(failure)}\``, `\`${lineOf(remedy)}\``];
  const how = howItHelped(failure, remedy, later);
  const text = how === 'before' ? `${tried} failed until ${then} was run.` : `${tried} failed; ${then} worked.`;
  // A command that never passed may be one that does not exist.
  const needs = (how === 'before' ? [failure, remedy] : [remedy]).map(lineOf);
  return how && { text, category: 'fact', event: failure.id, facts: { needs } };
}

function findingOf(earlier: Course, reply: Step, note: string): Finding<Rule> {
  const { lesson, quotes } = partsOfNote(note);
  const turns = turnsOf(earlier);
  const calls = earlier.steps.flatMap((step) => (step.kind === 'call' ? step : []));
  const [grounded] = quotes
    .map(comparable)
    .filter((quote) => quote.length >= MIN_QUOTE_CHARS)
    .flatMap((quote) => groundedInWords(lesson, quote, turns) ?? groundedInFailure(lesson, quote, calls) ?? []);

  const { text, category } = grounded ?? { text: lesson, category: 'fact' as const };
  const trusted = grounded !== undefined;
  const finding = ruleFinding(earlier, reply, {
    text,
    category,
    quote: note,
    origin: 'assistant',
    trusted,
    confidence: trusted ? 0.7 : 0.3,
  });
  return grounded ? { ...finding, events: [reply.id, grounded.event], facts: grounded.facts } : finding;
}

const isOwn = (note: string): boolean =>
  taggedIds(note).length === 0 && !PLACEHOLDER.test(note) && termsOf(note).length > 1;

const noted = follow<Course, Step, readonly string[], Finding<Rule>>(allSteps, [], (taken, step, look) => {
  if (step.kind !== 'reply' || !step.notes) return taken;
  const notes = unique([...taken, ...step.notes.filter(isOwn)]).slice(0, MAX_NOTES);
  for (const note of notes.slice(taken.length))
    look.give(findingOf({ ...look.place, steps: look.behind() }, step, note));
  return notes;
});

/** What the agent noted as worth keeping. A note is trusted only as far as the session itself bears it out. */
export const notesOf = (session: Course): Finding<Rule>[] =>
  session.headless ? [] : uniqueBy(noted(session).given, ({ id }) => id);
