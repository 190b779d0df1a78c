import { groupBy, sumOf, unique } from '../../core/collections.ts';
import type { Gap, Insights, Trend, Week } from '../../core/insights.ts';
import { isInUse, type Lesson } from '../../core/lesson.ts';
import { compareText, dayOf } from '../../core/text.ts';
import { doubtfulLessons, repeatedExplanations, SESSION_GAPS } from './gaps.ts';
import { type AllProjects, asMetIn, canRepeat, type History, type SummarisedSession } from './history.ts';
import { costliestProjects, costliestRepeats, repeatsAcrossProjects } from './repeats.ts';
import { hintRecoveryOf, hookLatencyOf, lessonSuccessOf, successBySubagent, successByTaskType } from './shares.ts';

const WEEK_MS = 7 * 86_400_000;
const A_MONDAY = Date.UTC(1970, 0, 5);
const MAX_WEEKS = 52;
const TREND_WEEKS = 4;
const MIN_TREND_SESSIONS = 10;

const weekNumberOf = (at: string): number => Math.floor((Date.parse(at) - A_MONDAY) / WEEK_MS);

/** All that happened in a session goes to the week in which it began, so that the series can be divided. */
function weeksOf({ sessions, lessons, deliveries }: History): Week[] {
  const weekOf = new Map(sessions.map(({ id, startedAt }) => [id, weekNumberOf(startedAt)]));
  const numbers = unique(weekOf.values()).filter(Number.isFinite);
  if (numbers.length === 0) return [];
  const last = Math.max(...numbers);
  const first = Math.min(...numbers.filter((number) => number > last - MAX_WEEKS));
  const weeks = Array.from({ length: last - first + 1 }, (_, index): Week => {
    const week = dayOf(new Date(A_MONDAY + (first + index) * WEEK_MS).toISOString());
    return { week, sessions: 0, repeats: 0, lessons: 0, injectedTokens: 0 };
  });
  const add = (field: Exclude<keyof Week, 'week'>, number: number | undefined, amount = 1): void => {
    const week = number === undefined ? undefined : weeks[number - first];
    if (week) week[field] += amount;
  };

  for (const number of weekOf.values()) add('sessions', number);
  for (const { session, tokens } of deliveries) add('injectedTokens', weekOf.get(session), tokens);
  for (const lesson of lessons) {
    const [found, ...repeats] = lesson.evidence.map(({ session, at }) =>
      session ? weekOf.get(session) : weekNumberOf(at),
    );
    if (isInUse(lesson.status) && lesson.source === undefined) add('lessons', found);
    if (lesson.kind === 'gotcha' && canRepeat(lesson)) for (const number of repeats) add('repeats', number);
  }
  return weeks;
}

function trendOf(weeks: Week[], sessions: SummarisedSession[]): Trend {
  const recent = weeks.slice(-TREND_WEEKS);
  const starts = sessions
    .map(({ startedAt }) => startedAt)
    .filter((at) => weekNumberOf(at) >= weekNumberOf(recent[0]?.week ?? ''))
    .sort();
  const repeatsPerSession = (span: Week[]): number | null => {
    const count = sumOf(span, (week) => week.sessions);
    return count < MIN_TREND_SESSIONS ? null : sumOf(span, ({ repeats }) => repeats) / count;
  };
  return {
    from: starts[0] ?? null,
    to: starts.at(-1) ?? null,
    recent: repeatsPerSession(recent),
    before: repeatsPerSession(weeks.slice(-2 * TREND_WEEKS, -TREND_WEEKS)),
    needed: MIN_TREND_SESSIONS,
  };
}

/** A session that may go on has no outcome yet, and a script's has nobody to please. */
const isGraded = ({ complete, headless }: SummarisedSession): boolean => complete && !headless;

export function gapsIn(sessions: SummarisedSession[], lessons: Lesson[]): Gap[] {
  const lessonsOf = groupBy(lessons, ({ project }) => project);
  const projects = [...groupBy(sessions.filter(isGraded), ({ project }) => project)].sort(([a], [b]) =>
    compareText(a, b),
  );
  const inSessions = SESSION_GAPS.flatMap((find) =>
    projects.flatMap(([project, own]) => find(own, lessonsOf.get(project) ?? []).map((gap) => ({ ...gap, project }))),
  );
  return [...repeatedExplanations(lessons), ...inSessions, ...doubtfulLessons(lessons)];
}

/** `all` is needed when `history` is that of one project. */
export function insightsOf(history: History, all?: AllProjects): Insights {
  const { sessions, lessons } = history;
  const own = new Set(sessions.map(({ id }) => id));
  const graded = sessions.filter(isGraded);
  const weeks = weeksOf(history);
  return {
    projects: new Set(sessions.map(({ project }) => project)).size,
    sessions: sessions.length,
    acrossProjects: repeatsAcrossProjects(history, all ?? history),
    costliestProjects: costliestProjects(history),
    costliestRepeats: costliestRepeats(history),
    weeks,
    trend: trendOf(weeks, sessions),
    byTaskType: successByTaskType(graded),
    bySubagent: successBySubagent(graded),
    hintRecovery: hintRecoveryOf(history),
    lessonSuccess: lessonSuccessOf(history),
    hookLatency: hookLatencyOf(history),
    gaps: gapsIn(sessions, all ? lessons.flatMap((lesson) => asMetIn(own, lesson)) : lessons),
  };
}
