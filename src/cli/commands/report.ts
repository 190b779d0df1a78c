import { type Namer, namerOf } from '../../core/agent-words.ts';
import type { Output } from '../../core/api/index.ts';
import { Problem } from '../../core/errors.ts';
import { daysText, durationText } from '../../core/figures.ts';
import type { LessonBrief, ReportCard } from '../../core/report.ts';
import { reportRows, titleOf } from '../../core/report-words.ts';
import { clip } from '../../core/text.ts';
import { spanOfDay } from '../../core/time.ts';
import { type Invocation, report } from '../command.ts';
import { bold, cyan, dim, fields, fit, section, wrap } from '../terminal.ts';
import { aside, idLead } from '../views/lesson.ts';

const PAGE = 20;
const MAX_OF_A_DAY = 200;
const MAX_TITLE_CHARS = 60;

const daysOf = ({ startedAt, endedAt }: ReportCard): string => daysText(startedAt, endedAt);

function lessonLines({ id, text, status }: LessonBrief, ...notes: (string | false)[]): string[] {
  const said = [status !== 'active' && status, ...notes].filter(Boolean).join(' · ');
  return [wrap(idLead(id), text), ...(said ? [aside(said)] : [])];
}

function cardLines(card: ReportCard, name: Namer): string[] {
  const { id, project, branch, headless, complete, lessons, corrections } = card;
  const about = [
    id,
    name(card.agent),
    project,
    branch,
    daysOf(card),
    headless && 'headless',
    !complete && 'may still go on',
  ];
  const listed = (briefs: LessonBrief[]): string[] => briefs.flatMap((brief) => lessonLines(brief));
  return [
    wrap('', titleOf(card), bold),
    wrap('', about.filter(Boolean).join(' · '), dim),
    '',
    ...fields(reportRows(card)),
    ...section(
      'Said after the work was called done',
      corrections.afterDone.map(({ quote }) => wrap('  ', `"${quote}"`)),
    ),
    ...section(
      'Given',
      lessons.given.flatMap((given) =>
        lessonLines(given, given.verified && 'verified', given.repeated && 'came up again all the same'),
      ),
    ),
    ...section('Verified by this session', listed(lessons.verified)),
    ...section('Learned', listed(lessons.learned)),
    ...section('Seen again', listed(lessons.seenAgain)),
  ];
}

function listLine(card: ReportCard, showsProject: boolean, daysWidth: number, name: Namer): string {
  const { id, outcome, taskType, activeSeconds, project } = card;
  const cells = [
    daysOf(card).padEnd(daysWidth),
    name(card.agent)?.padEnd(11),
    outcome.padEnd(9),
    taskType.padEnd(8),
    durationText(activeSeconds).padStart(11),
  ];
  const title = clip(titleOf(card), MAX_TITLE_CHARS);
  return fit(
    `${cyan(id.slice(0, 8))}  ${cells.filter(Boolean).join('  ')}  `,
    showsProject ? `${project}: ${title}` : title,
  );
}

const NO_SESSIONS = 'No session has been read here. `saidonce learn` reads your history.';

function listLines({ sessions }: Output<'GET /v1/sessions'>, name: Namer, instead = NO_SESSIONS): string[] {
  const showsProject = new Set(sessions.map(({ project }) => project)).size > 1;
  const daysWidth = Math.max(...sessions.map((card) => daysOf(card).length));
  return sessions.length === 0 ? [instead] : sessions.map((card) => listLine(card, showsProject, daysWidth, name));
}

/** The session that runs this command has not ended, and one that was only opened has nothing to report. */
function latestOf(cards: ReportCard[]): ReportCard {
  const latest =
    cards.find(({ complete, headless, activity }) => complete && !headless && activity.calls > 0) ?? cards[0];
  if (!latest) throw new Problem('no_sessions', NO_SESSIONS, 404);
  return latest;
}

async function listDay(invocation: Invocation, day: string, name: Namer): Promise<void> {
  const span = spanOfDay(day);
  if (!span) throw new Problem('bad_usage', `"${clip(day, 40)}" is not a day. Write one as 2026-03-01.`, 400);
  const page = await invocation.api('GET /v1/sessions', { ...invocation.place, ...span, limit: MAX_OF_A_DAY });
  report(invocation, page, () => listLines(page, name, `No session on ${day} has been read here.`));
}

export async function run(invocation: Invocation<{ list?: boolean; day?: string }>): Promise<void> {
  const { api, args, options, place } = invocation;
  const [id] = args;
  if (id && (options.list || options.day !== undefined))
    throw new Problem('bad_usage', `Name a session or pass ${options.list ? '--list' : '--day'}, not both.`, 400);
  const name = namerOf(await api('GET /v1/status', {}));
  const show = (card: ReportCard): void => report(invocation, card, () => cardLines(card, name));
  if (options.day !== undefined) return listDay(invocation, options.day, name);
  if (id) return show(await api('GET /v1/sessions/:id', { id }));
  const page = await api('GET /v1/sessions', { ...place, limit: PAGE });
  return options.list ? report(invocation, page, () => listLines(page, name)) : show(latestOf(page.sessions));
}
