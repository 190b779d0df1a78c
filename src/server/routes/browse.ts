import type { browseEndpoints } from '../../core/api/browse.ts';
import { lessonTasks } from '../../daemon/lessons/tasks.ts';
import { type Handlers, projectOf } from '../handlers.ts';

export const browseHandlers: Handlers<typeof browseEndpoints> = {
  'GET /v1/browse': (engine, input) =>
    engine.tasks.run(lessonTasks.browse, { ...input, project: projectOf(engine, input) }),
};
