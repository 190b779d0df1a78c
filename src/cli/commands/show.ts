import type { Detail, Lesson } from '../../core/lesson.ts';
import { KIND_NAMES, ORIGIN_NAMES, whenOf, whereOf } from '../../core/lesson-words.ts';
import { countOf, dayOf } from '../../core/text.ts';
import { type Invocation, lessonId, report } from '../command.ts';
import { bold, cyan, dim, fields, wrap } from '../terminal.ts';

const MAX_LISTED = 12;

function detailRows(id: number, detail: Detail): Parameters<typeof fields>[0] {
  switch (detail.kind) {
    case 'gotcha':
      return [
        ['Cause', detail.cause],
        ['Remedy', detail.solution],
        ['Held back', detail.heldBack && `${detail.heldBack} (\`saidonce edit ${id} --approve\` lets it be told)`],
      ];
    case 'episodic':
      return [
        ['Incident', detail.incident],
        ['Context', detail.context],
        ['Resolution', detail.resolution],
      ];
    case 'procedural':
      return [
        ['When', detail.trigger],
        ...detail.steps.map((step, index): [string, string] => [`Step ${index + 1}`, step]),
      ];
    case 'decision':
      return [
        ['Why', detail.rationale],
        ['Instead of', detail.alternatives.join('; ')],
      ];
    case 'semantic':
      return [];
  }
}

/** A long list shows its beginning and its end. */
function abridged(lines: string[]): string[] {
  const half = MAX_LISTED / 2;
  if (lines.length <= MAX_LISTED + 1) return lines;
  return [...lines.slice(0, half), dim(`  … ${lines.length - MAX_LISTED} more, with --json`), ...lines.slice(-half)];
}

function lessonLines(lesson: Lesson): string[] {
  const { id, kind, origin, status, pinned, verified, uses, successes, evidence, history, snippet } = lesson;
  const ids = (list: number[]): string => list.map((each) => `#${each}`).join(', ');
  const changes = history.filter(({ op, reason }) => op !== 'NOOP' || reason !== 'Seen again');
  return [
    wrap(`${cyan(`#${id}`)}  `, lesson.text, bold),
    '',
    ...fields([
      ['Kind', `${KIND_NAMES[kind]}, ${ORIGIN_NAMES[origin]}`],
      [
        'Status',
        [status, pinned && 'pinned', verified && 'verified', `confidence ${lesson.confidence}`]
          .filter(Boolean)
          .join(', '),
      ],
      ['For', whereOf(lesson)],
      ['Seen', whenOf(lesson)],
      ['Held', uses > 0 && `in ${successes} of ${countOf(uses, 'later session')} that put it to the test`],
      ...detailRows(id, lesson.detail),
      ['Files', lesson.files.join(', ')],
      ['Stated in', lesson.source],
      ['Conflicts', ids(lesson.conflicts)],
      ['Related', ids(lesson.links)],
      ['Was also', ids(lesson.aliases)],
    ]),
    ...(snippet ? ['', bold('Snippet'), ...snippet.split('\n').map((line) => `  ${line}`)] : []),
    '',
    bold('Evidence'),
    ...abridged(
      evidence.map(({ at, session, quote }) =>
        wrap(dim(`  ${dayOf(at)}  ${(session ?? '').slice(0, 8).padEnd(8)}  `), quote),
      ),
    ),
    '',
    bold('History'),
    ...abridged(changes.map(({ at, op, reason }) => wrap(dim(`  ${dayOf(at)}  ${op.padEnd(8)}  `), reason))),
  ];
}

export async function run(invocation: Invocation): Promise<void> {
  report(invocation, await invocation.api('GET /v1/lessons/:id', { id: lessonId(invocation.args[0]) }), lessonLines);
}
