import { unique } from '../../../core/collections.ts';
import type { Insights } from '../../../core/insights.ts';
import { type Lesson, OPEN } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import type { ReportCard } from '../../../core/report.ts';
import { insightsOf } from '../../../memory/insights/index.ts';
import { reportCardOf } from '../../../memory/insights/report-card.ts';
import type { StoredSession } from '../../../store/sessions.ts';
import type { Store } from '../../../store/store.ts';

function named<Session extends { project: string }>(store: Store, session: Session): Session {
  return { ...session, project: store.folders.project(session.project)?.name ?? session.project };
}

function cardOf(store: Store, session: StoredSession, lessons: Lesson[]): ReportCard {
  return reportCardOf(named(store, session), lessons, store.deliveries.toSession(session.id));
}

export function reportCard(store: Store, session: StoredSession): ReportCard {
  return cardOf(store, session, store.lessons.list({ project: session.project }));
}

export function reportCards(store: Store, sessions: StoredSession[]): ReportCard[] {
  const lessonsOf = new Map(
    unique(sessions.map(({ project }) => project)).map((id) => [id, store.lessons.list({ project: id })]),
  );
  return sessions.map((session) => cardOf(store, session, lessonsOf.get(session.project) ?? []));
}

/** `project` is a project's id, or `EVERYWHERE`. */
export function insights(store: Store, project: string): Insights {
  const history = {
    sessions: store.sessions.latest(project).map((session) => named(store, session)),
    lessons: store.lessons.list({ project }),
    bySession: store.lessons.bySession(project),
    deliveries: store.deliveries.toProject(project),
  };
  if (project === EVERYWHERE) return insightsOf(history);
  return insightsOf(history, {
    sessions: store.sessions.past(EVERYWHERE).map((session) => named(store, session)),
    lessons: store.lessons.list({ project: EVERYWHERE, statuses: OPEN }),
  });
}
