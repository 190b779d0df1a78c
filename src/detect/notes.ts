import { uniqueBy } from '../core/collections.ts';
import type { Finding } from '../core/finding.ts';
import { type Rule, taggedIds } from '../core/lesson.ts';
import { partsOfNote } from '../core/note.ts';
import type { Call, Session, Step } from '../core/session.ts';
import { termsOf } from '../core/terms.ts';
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
  return grounded ? { ...finding, events: [reply.id, grounded.event], facts: grounded.facts } : finding;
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
