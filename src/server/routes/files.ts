import type { fileEndpoints } from '../../core/api/files.ts';
import { apply } from '../../daemon/files/apply.ts';
import { generate } from '../../daemon/files/generate.ts';
import { sessionDocument } from '../../daemon/files/session-document.ts';
import { fileTasks } from '../../daemon/files/tasks.ts';
import { isoNow } from '../../daemon/runtime.ts';
import { inTurns } from '../../daemon/tasks/turns.ts';
import { type Handlers, projectOf } from '../handlers.ts';

/** Whatever writes takes its turn with the learner, so that it sees no fold, and no `forget`, half done. */
export const fileHandlers: Handlers<typeof fileEndpoints> = {
  'GET /v1/extraction': (engine, { session }) => sessionDocument(engine, session),
  'POST /v1/consolidate': (engine, place) =>
    engine.learner.change(async () => {
      const { store, tasks } = engine;
      const { changes, marks, gone } = await tasks.run(fileTasks.news, {
        project: projectOf(engine, place),
        now: isoNow(engine),
      });
      await inTurns(store, marks, (mark) => store.reported.save(mark));
      await inTurns(store, gone, (id) => store.reported.remove(id));
      return { changes };
    }),
  'POST /v1/generate': (engine, place) =>
    engine.learner.change(async () => ({
      folder: engine.home.generated,
      projects: await generate(engine, engine.projects.choose(place), place.cwd),
    })),
  'POST /v1/apply': (engine, request) => engine.learner.change(() => apply(engine, request)),
};
