import type { reportEndpoints } from '../../core/api/reports.ts';
import { sessionNamed } from '../../daemon/sessions.ts';
import { type Handlers, projectOf } from '../handlers.ts';

/** These read every lesson, so they run as tasks, away from the hooks. */
export const reportHandlers: Handlers<typeof reportEndpoints> = {
  'GET /v1/sessions': async (engine, { cursor, limit, ...place }) => {
    const sessions = engine.store.sessions.latest(projectOf(engine, place), limit + 1, cursor);
    const next = sessions.length > limit ? String(cursor + limit) : null;
    return { sessions: await engine.tasks.run('reportCards', sessions.slice(0, limit)), next };
  },
  'GET /v1/sessions/:id': (engine, { id }) => engine.tasks.run('reportCard', sessionNamed(engine, id)),
  'GET /v1/insights': (engine, place) => engine.tasks.run('insights', projectOf(engine, place)),
};
