import type { Forgetting, Touched } from '../../core/api/steering.ts';
import { Problem } from '../../core/errors.ts';
import { alsoErased, FORGET_HEADINGS, guardWarning, guardWarnings } from '../../core/forget-words.ts';
import { titleOf } from '../../core/report-words.ts';
import { countOf } from '../../core/text.ts';
import { confirm, type Invocation, lessonId, report } from '../command.ts';
import { cyan, print, section, wrap, yellow } from '../terminal.ts';
import { aside, idLead } from '../views/lesson.ts';

type Forget = Invocation<{ session?: string }>;

/** Names what would really be erased: `-p src` is the whole repository that has that folder. */
async function describe({ api, args: [id], options: { session, project }, place }: Forget): Promise<string> {
  if (id) {
    const lesson = await api('GET /v1/lessons/:id', { id: lessonId(id) });
    return `#${lesson.id}, "${lesson.text}"`;
  }
  if (session) {
    const card = await api('GET /v1/sessions/:id', { id: session });
    return `session ${card.id.slice(0, 8)}, "${titleOf(card)}", and what only it taught`;
  }
  // An excluded project has no overview.
  const overview = await api('GET /v1/overview', place).catch(() => undefined);
  const found = overview?.projects[0];
  const name = found ? `${found.name} (${countOf(found.sessions, 'session')})` : project;
  return `all sessions and lessons of the project ${name}`;
}

const lessonLines = ({ id, text, note }: Touched): string[] => [wrap(idLead(id), text), ...(note ? [aside(note)] : [])];
const warningLine = (warning: string): string => wrap(yellow('Warning: '), warning);

function listingLines(listing: Forgetting): string[] {
  const sessions = listing.sessions.map((session) => wrap(`  ${cyan(session.id.slice(0, 8))}  `, titleOf(session)));
  return [
    ...section(FORGET_HEADINGS.lessons, listing.lessons.flatMap(lessonLines)),
    ...section(FORGET_HEADINGS.sessions, sessions),
    ...section(FORGET_HEADINGS.others, listing.others.flatMap(lessonLines)),
    '',
    wrap('', alsoErased(listing)),
    ...guardWarnings(listing).map(warningLine),
  ].slice(1);
}

export async function run(invocation: Forget): Promise<void> {
  const { api, args, options, place } = invocation;
  const { session, project } = options;
  if ([args[0], session, project].filter(Boolean).length !== 1)
    throw new Problem('invalid_request', "Give one thing to forget: a lesson's id, --session or --project.", 400);
  const subject = { lesson: args[0] ? lessonId(args[0]) : undefined, session, project, cwd: place.cwd };

  const listing = options.yes ? undefined : await api('POST /v1/forget/preview', subject);
  if (listing) {
    const question = `Erase ${await describe(invocation)}? This cannot be undone.`;
    if (!options.json) print(...listingLines(listing));
    if (!(await confirm(invocation, question))) return print('Nothing was changed.');
  }

  const forgotten = await api('POST /v1/forget', { ...subject, digest: listing?.digest });
  report(invocation, forgotten, ({ lessons, sessions, endedGuards = [] }) => [
    `Forgot ${countOf(lessons, 'lesson')}${sessions > 0 ? ` and ${countOf(sessions, 'session')}` : ''}. Your agent's own transcripts are untouched.`,
    ...(listing ? [] : endedGuards.map(guardWarning).map(warningLine)),
    ...(project ? ['To learn nothing more from this project, add it to the setting `exclude`.'] : []),
  ]);
}
