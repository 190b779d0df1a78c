import { groupBy, unique } from '../../core/collections.ts';
import type { Insights } from '../../core/insights.ts';
import type { Lesson } from '../../core/lesson.ts';
import { briefOf } from '../../core/report.ts';
import { ruleKey } from '../../language/relations.ts';
import { audienceOf, canRepeat, type History } from './history.ts';

const MAX_LISTED = 10;

/** Two projects meet one pitfall when the issue is the same, whatever remedy each found. */
export const subjectOf = ({ detail, text }: Lesson): string =>
  detail.kind === 'gotcha' ? `gotcha ${detail.issue}` : `rule ${ruleKey(text)}`;

export function repeatsAcrossProjects({ sessions, lessons }: History): Insights['acrossProjects'] {
  const projectOf = new Map(sessions.map(({ id, project }) => [id, project]));
  return [...groupBy(lessons.filter(canRepeat), subjectOf).values()]
    .flatMap((group) => {
      const seenIn = unique(group.flatMap(({ evidence }) => evidence.flatMap(({ session }) => session ?? [])));
      const projects = unique(seenIn.flatMap((id) => projectOf.get(id) ?? [])).sort();
      const [commonest = group[0]] = group.toSorted((a, b) => b.frequency - a.frequency);
      const ids = group.map(({ id }) => id);
      return projects.length > 1 ? { ...briefOf(commonest), lessons: ids, projects, sessions: seenIn.length } : [];
    })
    .sort((a, b) => b.projects.length - a.projects.length || b.sessions - a.sessions)
    .slice(0, MAX_LISTED);
}

export function costliestRepeats({ lessons }: History): Insights['costliestRepeats'] {
  return lessons
    .flatMap((lesson) => {
      const { detail, frequency } = lesson;
      const project = audienceOf(lesson);
      const isRepeat = detail.kind === 'gotcha' && frequency > 1 && canRepeat(lesson);
      return isRepeat ? { ...briefOf(lesson), project, sessions: frequency, calls: detail.cost } : [];
    })
    .sort((a, b) => b.calls - a.calls || b.sessions - a.sessions)
    .slice(0, MAX_LISTED);
}
