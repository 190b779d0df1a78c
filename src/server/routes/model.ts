import type { modelEndpoints } from '../../core/api/model.ts';
import { sessionNamed } from '../../daemon/lookup.ts';
import { MODEL_OFF, termsOfUse } from '../../daemon/reflection/call.ts';
import { answerRequest, handOut } from '../../daemon/reflection/queue.ts';
import { backlogOf, modelReportOf } from '../../daemon/reflection/status.ts';
import { changeSettings } from '../../home/settings.ts';
import { type Handlers, projectOf } from '../handlers.ts';

export const modelHandlers: Handlers<typeof modelEndpoints> = {
  'GET /v1/model': modelReportOf,
  'POST /v1/model': async (engine, { enabled }) => {
    if (enabled) termsOfUse(engine.home, engine.settings().model);
    changeSettings(engine.home, { 'model.enabled': enabled });
    await engine.reflector.restart();
    return modelReportOf(engine);
  },
  'GET /v1/model/backlog': backlogOf,
  'GET /v1/model/requests': (engine, { kind, limit, ...place }) =>
    handOut(engine, { kind, limit, project: projectOf(engine, place) }),
  'POST /v1/model/requests/:id': (engine, { id, reply }) => answerRequest(engine, id, reply),
  'POST /v1/model/try': (engine, { session }) => {
    if (!engine.settings().model.enabled) throw MODEL_OFF;
    return engine.reflector.try(sessionNamed(engine, session).id);
  },
  'POST /v1/reflect': (engine, { session, ...place }) =>
    engine.reflector.reflect(
      session ? { session: sessionNamed(engine, session).id } : { project: projectOf(engine, place) },
    ),
};
