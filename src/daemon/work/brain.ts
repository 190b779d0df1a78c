import { sumOf } from '../../core/collections.ts';
import { type Lesson, Status } from '../../core/lesson.ts';
import type { Project } from '../../core/project.ts';
import { gapsIn } from '../../memory/insights/index.ts';
import { successOf } from '../../memory/insights/shares.ts';
import type { Brain } from '../../render/brain.ts';
import type { Store } from '../../store/store.ts';

export function brain(store: Store, project: Project): Brain {
  const sessions = store.sessions.latest(project.id);
  const ids = new Set(sessions.map(({ id }) => id));
  const wasTaughtHere = (lesson: Lesson): boolean =>
    lesson.project === project.name || lesson.evidence.some(({ session }) => session !== null && ids.has(session));
  const ranks = new Map(store.lessons.bestCards(project.id, -1).map(({ id, rank }) => [id, rank]));
  const lessons = store.lessons.list({ project: project.id, statuses: Status.options }).filter(wasTaughtHere);
  return {
    project,
    lessons: lessons.map((lesson) => ({ ...lesson, rank: ranks.get(lesson.id) ?? 0 })),
    sessions: sumOf(sessions, ({ files }) => files),
    lastActive: sessions[0]?.endedAt ?? null,
    baseline: successOf(sessions.filter(({ complete, headless }) => complete && !headless)).rate,
    gaps: gapsIn(sessions, []),
  };
}
