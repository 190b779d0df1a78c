import { type Namer, namerOf } from '../../core/agent-words.ts';
import type { GuardReport } from '../../core/api/guards.ts';
import { Problem } from '../../core/errors.ts';
import type { Lesson } from '../../core/lesson.ts';
import {
  audienceOf,
  changesOf,
  KIND_NAMES,
  ORIGIN_NAMES,
  particularsOf,
  trackRecordOf,
  whenOf,
} from '../../core/lesson-words.ts';
import { localDayOf } from '../../core/time.ts';
import { type Invocation, lessonId, report } from '../command.ts';
import { bold, cyan, dim, fields, section, wrap } from '../terminal.ts';
import { guardRows } from '../views/guard.ts';
import { sceneLines } from '../views/passage.ts';

const MAX_LISTED = 12;

/** A long list shows its beginning and its end. */
function abridged(lines: string[]): string[] {
  const half = MAX_LISTED / 2;
  if (lines.length <= MAX_LISTED + 1) return lines;
  return [...lines.slice(0, half), dim(`  … ${lines.length - MAX_LISTED} more, with --json`), ...lines.slice(-half)];
}

function lessonLines(lesson: Lesson, guard: GuardReport | null, name: Namer): string[] {
  const { id, kind, origin, status, pinned, verified, detail, evidence, snippet } = lesson;
  const ids = (list: number[]): string => list.map((each) => `#${each}`).join(', ');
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
      ['For', audienceOf(lesson, name)],
      ['Seen', whenOf(lesson)],
      ...trackRecordOf(lesson),
      ...particularsOf(detail),
      [
        'Held back',
        detail.kind === 'gotcha' &&
          detail.heldBack &&
          `${detail.heldBack} (\`saidonce edit ${id} --approve\` lets it be told)`,
      ],
      ['Check', kind === 'semantic' && !guard && 'none: it is advice'],
      ['Files', lesson.files.join(', ')],
      ['Stated in', lesson.source],
      ['Conflicts', ids(lesson.conflicts)],
      ['Related', ids(lesson.links)],
      ['Was also', ids(lesson.aliases)],
    ]),
    ...section('Guard', guard ? fields(guardRows(guard), '  ') : []),
    ...(snippet ? ['', bold('Snippet'), ...snippet.split('\n').map((line) => `  ${line}`)] : []),
    '',
    bold('Evidence'),
    ...abridged(
      evidence.map(({ at, session, quote }) =>
        wrap(dim(`  ${localDayOf(at)}  ${(session ?? '').slice(0, 8).padEnd(8)}  `), quote),
      ),
    ),
    '',
    bold('History'),
    ...abridged(
      changesOf(lesson).map(({ at, op, reason }) => wrap(dim(`  ${localDayOf(at)}  ${op.padEnd(8)}  `), reason)),
    ),
  ];
}

/** As `query` and `show` print one. Digits alone name a lesson. */
const SESSION_ID = /^(?!\d+$)[\da-f]{8}[\da-f-]*$/;

export async function run(invocation: Invocation): Promise<void> {
  const [typed = ''] = invocation.args;
  const name = namerOf(await invocation.api('GET /v1/status', {}));
  if (typed.includes(':'))
    return report(invocation, await invocation.api('GET /v1/history/:id', { id: typed }), (scene) =>
      sceneLines(scene, name),
    );
  if (SESSION_ID.test(typed))
    throw new Problem('bad_id', `"${typed}" is a session's id. \`saidonce report ${typed}\` shows a session.`, 400);
  const id = lessonId(typed);
  const lesson = await invocation.api('GET /v1/lessons/:id', { id });
  const { guard } = lesson.guard ? await invocation.api('GET /v1/guards/:id', { id }) : { guard: null };
  report(invocation, { ...lesson, guard: guard ?? undefined }, () => lessonLines(lesson, guard, name));
}
