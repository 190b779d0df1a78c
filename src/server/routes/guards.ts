import type { guardEndpoints } from '../../core/api/guards.ts';
import { audit } from '../../daemon/guards/audit.ts';
import { backtestOf, reportOn, reportsOn, setGuard } from '../../daemon/guards/guards.ts';
import { type Handlers, projectOf } from '../handlers.ts';

export const guardHandlers: Handlers<typeof guardEndpoints> = {
  'GET /v1/guards': async (engine, place) => ({
    guards: await reportsOn(engine, engine.store.lessons.guardedIn(projectOf(engine, place))),
  }),
  'GET /v1/guards/:id': (engine, { id }) => reportOn(engine, id),
  'GET /v1/guards/:id/backtest': backtestOf,
  'PATCH /v1/guards/:id': setGuard,
  'POST /v1/audit': audit,
};
