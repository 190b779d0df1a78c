import type { Output } from '../../core/api/index.ts';
import { Problem } from '../../core/errors.ts';
import { durationText } from '../../core/figures.ts';
import type { LessonBrief, ReportCard } from '../../core/report.ts';
import { reportRows, titleOf } from '../../core/report-words.ts';
import { clip, dayOf } from '../../core/text.ts';
import { type Invocation, report } from '../command.ts';
import { bold, cyan, dim, fields, fit, section, wrap } from '../terminal.ts';
import { aside, idLead } from '../views/lesson.ts';

const PAGE = 20;
const MAX_TITLE_CHARS = 60;

function lessonLines({ id, text, status }: LessonBrief, ...notes: (string | false)[]): string[] {
  const said = [status !== 'active' && status, ...notes].filter(Boolean).join(' · ');
  return [wrap(idLead(id), text), ...(said ? [aside(said)] : [])];
}

function cardLines(card: ReportCard): string[] {
  const { id, project, branch, startedAt, headless, complete, lessons, corrections } = card;
  const about = [id, project, branch, dayOf(startedAt), headless && 'headless', !complete && 'may still go on'];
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

function listLine(card: ReportCard, showsProject: boolean): string {
  const { id, endedAt, outcome, taskType, activeSeconds, project } = card;
  const cells = [dayOf(endedAt), outcome.padEnd(9), taskType.padEnd(8), durationText(activeSeconds).padStart(11)];
  const title = clip(titleOf(card), MAX_TITLE_CHARS);
  return fit(`${cyan(id.slice(0, 8))}  ${cells.join('  ')}  `, showsProject ? `${project}: ${title}` : title);
}

const NO_SESSIONS = 'No session has been read here. `saidonce learn` reads your history.';

function listLines({ sessions }: Output<'GET /v1/sessions'>): string[] {
  const showsProject = new Set(sessions.map(({ project }) => project)).size > 1;
  return sessions.length === 0 ? [NO_SESSIONS] : sessions.map((card) => listLine(card, showsProject));
}

/** The session that runs this command has not ended, and one that was only opened has nothing to report. */
function latestOf(cards: ReportCard[]): ReportCard {
  const latest =
    cards.find(({ complete, headless, activity }) => complete && !headless && activity.calls > 0) ?? cards[0];
  if (!latest) throw new Problem('no_sessions', NO_SESSIONS, 404);
  return latest;
}

export async function run(invocation: Invocation<{ list?: boolean }>): Promise<void> {
  const { api, args, options, place } = invocation;
  const [id] = args;
  if (id && options.list) throw new Problem('bad_usage', 'Name a session or pass --list, not both.', 400);
  if (id) return report(invocation, await api('GET /v1/sessions/:id', { id }), cardLines);
  const page = await api('GET /v1/sessions', { ...place, limit: PAGE });
  return options.list ? report(invocation, page, listLines) : report(invocation, latestOf(page.sessions), cardLines);
}
