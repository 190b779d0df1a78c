import type { Verdict } from '../../core/api/model.ts';
import { unique } from '../../core/collections.ts';
import { evidenceOf, type Finding } from '../../core/finding.ts';
import { hashOf } from '../../core/hash.ts';
import { type Kind, MAX_LESSON_CHARS, taggedIds } from '../../core/lesson.ts';
import type { Session } from '../../core/session.ts';
import { termsOf } from '../../core/terms.ts';
import { clip, oneLine } from '../../core/text.ts';
import type { Digest } from '../digest.ts';
import type { KnownLesson } from '../known.ts';
import type { Item, Reflection } from '../reply.ts';
import type { Ruling } from '../ruling.ts';
import { isRefused } from '../scene.ts';
import { type Accepted, type Assessment, type ItemContext, REFUSED } from './assessment.ts';
import { changeFor, deletionOf, dropped, type LessonUpdate, type ProjectLessons } from './changes.ts';
import { citationChecker } from './citations.ts';
import { readIncident, readPitfall } from './failures.ts';
import { readDecision, readRule, readWorkflow } from './statements.ts';

const MAX_PER_KIND = 5;
const CONFIDENCE = 0.7;

/** All that a reply is judged by. */
export interface ReviewInput extends Pick<ItemContext, 'detected'> {
  session: Session;
  shown: { events: Digest['events']; lessons: number[] };
  memory: ProjectLessons;
}

interface Proposal extends Pick<Item<'semantic'>, 'citations' | 'lesson'> {
  kind: Kind | null;
  op: Verdict['op'];
  proposed: string;
  /** Absent for a deletion. */
  read?: (context: ItemContext) => Assessment;
}

function proposalsIn(reply: Reflection): Proposal[] {
  const of = <Of extends Pick<Proposal, 'citations' | 'op' | 'lesson'>>(
    kind: Kind,
    items: Of[],
    textOf: (item: Of) => string,
    read: (item: Of, context: ItemContext) => Assessment,
  ): Proposal[] =>
    items
      .slice(0, MAX_PER_KIND)
      .map((item) => ({ ...item, kind, proposed: textOf(item), read: (context) => read(item, context) }));
  return [
    ...of('semantic', reply.semantic, ({ knowledge }) => knowledge, readRule),
    ...of('gotcha', reply.gotchas, ({ issue, solution }) => [issue, solution ?? []].flat().join(' — '), readPitfall),
    ...of('episodic', reply.episodic, ({ incident, resolution }) => `${incident} — ${resolution}`, readIncident),
    ...of('procedural', reply.procedural, ({ workflow, steps }) => `${workflow}: ${steps.join(', ')}`, readWorkflow),
    ...of('decision', reply.decisions, ({ decision }) => decision, readDecision),
    ...reply.deletions
      .slice(0, MAX_PER_KIND)
      .map((item): Proposal => ({ ...item, kind: null, op: 'DELETE', proposed: `Delete #${item.lesson}` })),
  ];
}

function findingOf(
  { cited, events = [], ...substance }: Omit<Accepted, 'doubt'>,
  { session, grounds }: ItemContext,
): Finding {
  const citedEvents = grounds.all.flatMap(({ step }) =>
    step.kind === 'call' && step.result ? [step.id, step.result.id] : step.id,
  );
  return {
    ...substance,
    id: `model:${hashOf(`${cited.step.id} ${substance.detail.kind} ${substance.key}`)}`,
    origin: 'model',
    scope: 'project',
    text: clip(oneLine(substance.text), MAX_LESSON_CHARS),
    trusted: true,
    confidence: CONFIDENCE,
    evidence: evidenceOf(session.id, cited.step, cited.quote),
    events: unique([...citedEvents, ...events]),
  };
}

function weigh(
  { op, proposed, read }: Proposal,
  named: KnownLesson | undefined,
  memory: ProjectLessons,
  context: ItemContext,
): LessonUpdate {
  const { words, calls, isPartlyInvented } = context.grounds;
  if (!read) return named ? deletionOf(named, context) : dropped('the model was shown no such lesson');
  if (op === 'NOOP') return { outcome: 'known', reason: 'the model found it known', lesson: named?.id };
  if (taggedIds(proposed).length > 0) return dropped('it repeats a lesson that the agent was told');
  if (words.length === 0 && calls.some(isRefused)) return dropped(REFUSED.dropped);

  const reading = read(context);
  if ('dropped' in reading) return dropped(reading.dropped);
  if ('known' in reading) return { outcome: 'known', reason: reading.known };
  if (termsOf(reading.text).length === 0) return dropped('it says nothing');
  const { doubt: ownDoubt, ...substance } = reading;
  const doubt = isPartlyInvented ? 'one of its quotes is not in the trace' : ownDoubt;
  const target = op === 'UPDATE' ? named : undefined;
  return changeFor(findingOf(substance, context), { doubt, target }, memory, context);
}

/** Rules on a reply's proposals one at a time. */
export function reviewReflection(reply: Reflection, { session, shown, detected, memory }: ReviewInput): Ruling[] {
  const check = citationChecker(session, shown.events);
  const done = new Set<string>();

  function once(change: LessonUpdate): LessonUpdate {
    const { finding, action } = change;
    const effect = finding ? `${finding.detail.kind} ${finding.key}` : action && `#${action.lesson}`;
    if (effect === undefined) return change;
    if (done.has(effect)) return dropped('the reply says it twice');
    done.add(effect);
    if (action) done.add(`#${action.lesson}`);
    return change;
  }

  return proposalsIn(reply).map((proposal) => {
    const named = memory.lessons.find(({ id }) => id === proposal.lesson && shown.lessons.includes(id));
    const grounds = check(proposal.citations);
    const change = grounds
      ? once(weigh(proposal, named, memory, { session, grounds, detected }))
      : dropped('none of its quotes is in the step that it cites');
    const { outcome, reason, lesson = null, finding, action } = change;
    const { kind, op, proposed } = proposal;
    const quote = finding?.evidence.quote ?? grounds?.all[0].quote ?? null;
    const verdict = { kind, op, proposed, outcome, reason, lesson, text: finding?.text ?? null, quote };
    return { verdict, finding, action };
  });
}
