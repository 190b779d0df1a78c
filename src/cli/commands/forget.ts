import { Problem } from '../../core/errors.ts';
import { countOf } from '../../core/text.ts';
import { confirm } from '../ask.ts';
import { type Invocation, lessonId, report } from '../command.ts';

export async function run(invocation: Invocation<{ session?: string }>): Promise<number> {
  const { api, args, options, place } = invocation;
  const { session, project } = options;
  const lesson = args[0] === undefined ? undefined : await api('GET /v1/lessons/:id', { id: lessonId(args[0]) });
  const named = [
    lesson && `#${lesson.id}, "${lesson.text}"`,
    session && `session ${session} and what only it taught`,
    project && `all sessions and lessons of ${project}`,
  ].filter(Boolean);
  if (named.length !== 1)
    throw new Problem('invalid_request', "Give one thing to forget: a lesson's id, --session or --project.", 400);
  if (!(await confirm(invocation, `Erase ${named[0]}? This cannot be undone.`))) return 1;

  const forgotten = await api('POST /v1/forget', { lesson: lesson?.id, session, project, cwd: place.cwd });
  report(invocation, forgotten, ({ lessons, sessions }) => [
    `Forgot ${countOf(lessons, 'lesson')}${sessions > 0 ? ` and ${countOf(sessions, 'session')}` : ''}. Claude Code's own transcripts are untouched.`,
    ...(project ? ['To learn nothing more from this project, add it to the setting `exclude`.'] : []),
  ]);
  return 0;
}
