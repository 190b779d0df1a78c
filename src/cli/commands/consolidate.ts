import type { LessonChange } from '../../core/api/files.ts';
import { groupBy } from '../../core/collections.ts';
import { countOf } from '../../core/text.ts';
import { type Invocation, report } from '../command.ts';
import { sync } from '../sync.ts';
import { dim, section, wrap } from '../terminal.ts';
import { aside, idLead } from '../views/lesson.ts';

const OPS: LessonChange['op'][] = ['ADD', 'UPDATE', 'DELETE', 'NOOP'];
const MAX_SHOWN = 10;

function lessonLines([latest, ...earlier]: [LessonChange, ...LessonChange[]]): string[] {
  const { lesson, project, text, reason } = latest;
  if (!text) return [wrap(idLead(lesson), reason, dim)];
  const others = earlier.length > 0 ? ` (and ${earlier.length} before)` : '';
  return [wrap(idLead(lesson), text), aside(`${project ?? 'all projects'} · ${reason}${others}`)];
}

/** The lessons that changed last. */
function opLines(changes: LessonChange[]): string[] {
  const lessons = [...groupBy(changes.toReversed(), ({ lesson }) => lesson).values()];
  const rest = lessons.length - MAX_SHOWN;
  return [
    ...lessons.slice(0, MAX_SHOWN).flatMap(lessonLines),
    ...(rest > 0 ? [aside(`and ${countOf(rest, 'more lesson')}; \`saidonce show ID\` has a lesson's whole log`)] : []),
  ];
}

function changeLines({ changes }: { changes: LessonChange[] }): string[] {
  if (changes.length === 0) return ['No lesson has changed since `consolidate` last ran.'];
  const byOp = OPS.map((op) => ({ op, own: changes.filter((change) => change.op === op) }));
  return [
    `Since \`consolidate\` last ran: ${byOp.map(({ op, own }) => `${own.length} ${op}`).join(', ')}.`,
    ...byOp.flatMap(({ op, own }) => section(op, opLines(own))),
  ];
}

export async function run(invocation: Invocation): Promise<void> {
  await sync(invocation);
  report(invocation, await invocation.api('POST /v1/consolidate', invocation.place), changeLines);
}
