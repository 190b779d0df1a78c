import { groupBy } from '../../core/collections.ts';
import type { Gap, Insights } from '../../core/insights.ts';
import type { Lesson } from '../../core/lesson.ts';
import { compareText } from '../../core/text.ts';
import type { History, SummarisedSession } from './history.ts';
import { doubtfulLessons, repeatedExplanations } from './lesson-gaps.ts';
import { costliestRepeats, repeatsAcrossProjects } from './repeats.ts';
import { SESSION_GAPS } from './session-gaps.ts';
import { hintRecoveryOf, hookLatencyOf, lessonSuccessOf, successBySubagent, successByTaskType } from './shares.ts';
import { trendOf, weeksOf } from './weeks.ts';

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

export function insightsOf(history: History): Insights {
  const { sessions, lessons } = history;
  const graded = sessions.filter(isGraded);
  const weeks = weeksOf(history);
  return {
    projects: new Set(sessions.map(({ project }) => project)).size,
    sessions: sessions.length,
    acrossProjects: repeatsAcrossProjects(history),
    costliestRepeats: costliestRepeats(history),
    weeks,
    trend: trendOf(weeks),
    byTaskType: successByTaskType(graded),
    bySubagent: successBySubagent(graded),
    hintRecovery: hintRecoveryOf(history),
    lessonSuccess: lessonSuccessOf(history),
    hookLatency: hookLatencyOf(history),
    gaps: gapsIn(sessions, lessons),
  };
}
