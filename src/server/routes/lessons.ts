import type { lessonEndpoints } from '../../core/api/lessons.ts';
import { addRule } from '../../daemon/lessons/add.ts';
import { exportLessons } from '../../daemon/lessons/export.ts';
import { importLessons } from '../../daemon/lessons/import.ts';
import { lessonTasks } from '../../daemon/lessons/tasks.ts';
import { lessonNamed } from '../../daemon/lookup.ts';
import { type Handlers, projectOf } from '../handlers.ts';

export const lessonHandlers: Handlers<typeof lessonEndpoints> = {
  'GET /v1/lessons': (engine, { status, kind, origin, cursor, limit, ...place }) => {
    const filter = {
      project: projectOf(engine, place),
      statuses: status === 'all' ? undefined : [status],
      kind,
      origin,
    };
    const lessons = engine.store.lessons.list(filter, cursor, limit + 1);
    return { lessons: lessons.slice(0, limit), next: lessons.length > limit ? String(lessons[limit - 1]?.id) : null };
  },
  'GET /v1/lessons/:id': (engine, { id }) => lessonNamed(engine, id),
  'POST /v1/lessons': addRule,
  'GET /v1/overview': (engine, place) => engine.tasks.run(lessonTasks.overview, projectOf(engine, place)),
  'GET /v1/browse': (engine, input) =>
    engine.tasks.run(lessonTasks.browse, { ...input, project: projectOf(engine, input) }),
  'GET /v1/export': (engine, { evidence, ...place }) =>
    exportLessons(engine, projectOf(engine, place), evidence === 'true'),
  'POST /v1/import': importLessons,
};
