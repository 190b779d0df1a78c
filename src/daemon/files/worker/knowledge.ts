import { AGENT_NAMES } from '../../../core/agents.ts';
import { groupBy, sumOf } from '../../../core/collections.ts';
import type { Facts, Lesson } from '../../../core/lesson.ts';
import { EVERYWHERE, type Project } from '../../../core/project.ts';
import { gapsIn } from '../../../memory/insights/index.ts';
import { successOf } from '../../../memory/insights/shares.ts';
import type { Knowledge } from '../../../render/knowledge.ts';
import type { StoredSession } from '../../../store/sessions.ts';
import type { Store } from '../../../store/store.ts';

function assemble(store: Store, project: Project, sessions: StoredSession[], lessons: Lesson[]): Knowledge {
  const ids = new Set(sessions.map(({ id }) => id));
  const belongs = ({ project: name, scope, evidence }: Lesson): boolean =>
    name === project.name || (scope === 'global' && evidence.some(({ session }) => ids.has(session ?? '')));
  const ranks = new Map(store.lessons.bestCards(project.id, -1).map(({ id, rank }) => [id, rank]));
  const factsOf = ({ id, kind }: Lesson): Facts | undefined =>
    kind === 'episodic' ? store.lessons.cardOf(id)?.facts : undefined;
  return {
    project,
    lessons: lessons
      .filter(belongs)
      .map((lesson) => ({ ...lesson, rank: ranks.get(lesson.id) ?? 0, facts: factsOf(lesson) })),
    sessions: sumOf(sessions, ({ files }) => files),
    agents: AGENT_NAMES.filter((name) => sessions.some(({ agent }) => agent === name)),
    lastActive: sessions[0]?.endedAt ?? null,
    baseline: successOf(sessions.filter(({ complete, headless }) => complete && !headless)).rate,
    gaps: gapsIn(sessions, []),
  };
}

export function knowledgeOf(store: Store, project: Project): Knowledge {
  return assemble(store, project, store.sessions.latest(project.id), store.lessons.list({ project: project.id }));
}

/** Those of all projects, from one reading of the store. */
export function knowledgeOfAll(store: Store, projects: Project[]): Knowledge[] {
  const sessions = groupBy(store.sessions.latest(EVERYWHERE), ({ project }) => project);
  const lessons = store.lessons.list({ project: EVERYWHERE });
  return projects.map((project) => assemble(store, project, sessions.get(project.id) ?? [], lessons));
}
