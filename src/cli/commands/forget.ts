import { Problem } from '../../core/errors.ts';
import { titleOf } from '../../core/report-words.ts';
import { countOf } from '../../core/text.ts';
import { confirm, type Invocation, lessonId, report } from '../command.ts';
import { print } from '../terminal.ts';

type Forgetting = Invocation<{ session?: string }>;

/** Names what would really be erased: `-p src` is the whole repository that has that folder. */
async function describe({ api, args: [id], options: { session, project }, place }: Forgetting): Promise<string> {
  if (id) {
    const lesson = await api('GET /v1/lessons/:id', { id: lessonId(id) });
    return `#${lesson.id}, "${lesson.text}"`;
  }
  if (session) {
    const card = await api('GET /v1/sessions/:id', { id: session });
    return `session ${card.id.slice(0, 8)}, "${titleOf(card)}", and what only it taught`;
  }
  // An excluded project is not listed.
  const [found] = (await api('GET /v1/overview', place)).projects;
  const name = found ? `${found.name} (${countOf(found.sessions, 'session')})` : project;
  return `all sessions and lessons of the project ${name}`;
}

export async function run(invocation: Forgetting): Promise<void> {
  const { api, args, options, place } = invocation;
  const { session, project } = options;
  if ([args[0], session, project].filter(Boolean).length !== 1)
    throw new Problem('invalid_request', "Give one thing to forget: a lesson's id, --session or --project.", 400);
  if (!options.yes && !(await confirm(invocation, `Erase ${await describe(invocation)}? This cannot be undone.`)))
    return print('Nothing was changed.');

  const lesson = args[0] ? lessonId(args[0]) : undefined;
  const forgotten = await api('POST /v1/forget', { lesson, session, project, cwd: place.cwd });
  report(invocation, forgotten, ({ lessons, sessions }) => [
    `Forgot ${countOf(lessons, 'lesson')}${sessions > 0 ? ` and ${countOf(sessions, 'session')}` : ''}. Claude Code's own transcripts are untouched.`,
    ...(project ? ['To learn nothing more from this project, add it to the setting `exclude`.'] : []),
  ]);
}
