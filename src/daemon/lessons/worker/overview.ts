import type { Overview } from '../../../core/api/lessons.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { compareText } from '../../../core/text.ts';
import type { Store } from '../../../store/store.ts';

const SHOWN = { pitfalls: 5, rules: 6, habits: 3 };

const mostRepeatedFirst = (a: Lesson, b: Lesson): number =>
  b.frequency - a.frequency || compareText(b.lastSeen, a.lastSeen) || a.id - b.id;

function highlightsOf(lessons: Lesson[]): Omit<Overview['projects'][number], 'name' | 'sessions' | 'lastActive'> {
  const sorted = lessons.filter(({ source }) => !source).sort(mostRepeatedFirst);
  const active = sorted.filter(({ status }) => status === 'active');
  const isHabit = ({ status, detail }: Lesson): boolean =>
    status === 'candidate' && detail.kind === 'semantic' && detail.category === 'habit';
  return {
    habits: sorted.filter(isHabit).slice(0, SHOWN.habits),
    pitfalls: active.filter(({ kind }) => kind === 'gotcha').slice(0, SHOWN.pitfalls),
    rules: active.filter(({ kind }) => kind === 'semantic').slice(0, SHOWN.rules),
    active: active.length,
    candidates: sorted.filter(({ status }) => status === 'candidate').length,
  };
}

/** The best of what was learned: project by project, the busiest first, and then what holds everywhere. */
export function overview(store: Store, project: string): Overview {
  const lessons = store.lessons.list({ project, statuses: ['active', 'candidate'] });
  const byProject = groupBy(lessons, (lesson) => (lesson.scope === 'global' ? null : lesson.project));
  const projects = store.folders
    .listed()
    .filter(({ id }) => project === EVERYWHERE || id === project)
    .map(({ id, name }) => ({
      name,
      sessions: store.sessions.counts(id).files,
      lastActive: store.sessions.latest(id, 1)[0]?.endedAt ?? null,
      ...highlightsOf(byProject.get(name) ?? []),
    }));
  return {
    projects: projects.sort((a, b) => b.sessions - a.sessions),
    everywhere: highlightsOf(byProject.get(null) ?? []),
  };
}
