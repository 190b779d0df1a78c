import type { reportEndpoints } from '../../core/api/reports.ts';
import type { ReportCard } from '../../core/report.ts';
import type { Engine } from '../../daemon/engine.ts';
import { sessionNamed } from '../../daemon/lookup.ts';
import { unheardOf } from '../../daemon/reflection/status.ts';
import { sessionTasks } from '../../daemon/sessions/tasks.ts';
import { type Handlers, projectOf } from '../handlers.ts';

function withUnheard(engine: Engine, card: ReportCard): ReportCard {
  const totals = engine.store.messages.unheardInSession(card.id);
  return totals.length > 0 ? { ...card, unheard: unheardOf(engine, totals) } : card;
}

/** These read every lesson, so they run as tasks, away from the hooks. */
export const reportHandlers: Handlers<typeof reportEndpoints> = {
  'GET /v1/sessions': async (engine, { cursor, limit, ...place }) => {
    const sessions = engine.store.sessions.latest(projectOf(engine, place), limit + 1, cursor);
    const next = sessions.length > limit ? String(cursor + limit) : null;
    const cards = await engine.tasks.run(sessionTasks.reportCards, sessions.slice(0, limit));
    return { sessions: cards.map((card) => withUnheard(engine, card)), next };
  },
  'GET /v1/sessions/:id': async (engine, { id }) =>
    withUnheard(engine, await engine.tasks.run(sessionTasks.reportCard, sessionNamed(engine, id))),
  'GET /v1/insights': (engine, place) => engine.tasks.run(sessionTasks.insights, projectOf(engine, place)),
};
