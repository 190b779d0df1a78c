import { DEFAULT_AGENT } from '../../agents/index.ts';
import type { daemonEndpoints } from '../../core/api/daemon.ts';
import { checkupOf, statusOf } from '../../daemon/health/status.ts';
import { answerHook } from '../../daemon/hooks/answer.ts';
import { previewContext } from '../../daemon/hooks/preview.ts';
import { deriveAgain } from '../../daemon/learning/renewal.ts';
import type { Handlers } from '../handlers.ts';

export const daemonHandlers: Handlers<typeof daemonEndpoints> = {
  'POST /v1/hook': (engine, payload, headers) => answerHook(engine, DEFAULT_AGENT.hooks, payload, headers),
  'POST /v1/sync': async (engine) => {
    await engine.learner.sync();
    return statusOf(engine);
  },
  'POST /v1/refold': async (engine) => {
    await engine.learner.change(() => engine.store.transaction(() => deriveAgain(engine)));
    return statusOf(engine);
  },
  'GET /v1/status': statusOf,
  'GET /v1/progress': ({ learner }) => learner.progress(),
  'GET /v1/projects': ({ store }) => ({ projects: store.folders.listed() }),
  'GET /v1/context': previewContext,
  'GET /v1/checkup': checkupOf,
};
