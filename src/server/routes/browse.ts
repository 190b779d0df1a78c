import type { browseEndpoints } from '../../core/api/browse.ts';
import { type Handlers, projectOf } from '../handlers.ts';

export const browseHandlers: Handlers<typeof browseEndpoints> = {
  'GET /v1/browse': (engine, input) => engine.tasks.run('browse', { ...input, project: projectOf(engine, input) }),
};
