import type { Highlights, Overview } from '../../../core/api/lessons.ts';
import { groupBy } from '../../../core/collections.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { compareText } from '../../../core/text.ts';
import { asMetIn } from '../../../memory/insights/history.ts';
import type { Store } from '../../../store/store.ts';

const SHOWN = { pitfalls: 5, rules: 6, habits: 3 };

const mostRepeatedFirst = (a: Lesson, b: Lesson): number =>
  b.frequency - a.frequency || compareText(b.lastSeen, a.lastSeen) || a.id - b.id;

/** What an instruction file states is counted, as everywhere else, but is no news to its author. */
function highlightsOf(lessons: Lesson[], shown = lessons): Highlights {
  const sorted = shown.filter(({ source }) => !source).sort(mostRepeatedFirst);
  const active = sorted.filter(({ status }) => status === 'active');
  const isHabit = ({ status, detail }: Lesson): boolean =>
    status === 'candidate' && detail.kind === 'semantic' && detail.category === 'habit';
  return {
    habits: sorted.filter(isHabit).slice(0, SHOWN.habits),
    pitfalls: active.filter(({ kind }) => kind === 'gotcha').slice(0, SHOWN.pitfalls),
    rules: active.filter(({ kind }) => kind === 'semantic').slice(0, SHOWN.rules),
    active: lessons.filter(({ status }) => status === 'active').length,
    candidates: lessons.filter(({ status }) => status === 'candidate').length,
  };
}

/** A pitfall of the machine is one of a project's most repeated only as often as that project met it. */
function withOwnPitfalls(store: Store, project: string, global: Lesson[]): Lesson[] {
  const own = new Set(store.sessions.past(project).map(({ id }) => id));
  const totals = store.lessons.bySession(project);
  return global.flatMap((lesson) => (lesson.kind === 'gotcha' ? asMetIn(own, lesson, totals.get(lesson.id)) : lesson));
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
  const global = byProject.get(null) ?? [];
  return {
    projects: projects.sort((a, b) => b.sessions - a.sessions),
    everywhere: highlightsOf(global, project === EVERYWHERE ? global : withOwnPitfalls(store, project, global)),
  };
}
