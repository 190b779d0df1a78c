import type { steeringEndpoints } from '../../core/api/steering.ts';
import { previewContext } from '../../daemon/hooks/preview.ts';
import { editLesson, undoLatest } from '../../daemon/lessons/edit.ts';
import { forget } from '../../daemon/lessons/forget.ts';
import { lessonTasks } from '../../daemon/lessons/tasks.ts';
import type { Handlers } from '../handlers.ts';

export const steeringHandlers: Handlers<typeof steeringEndpoints> = {
  'PATCH /v1/lessons/:id': editLesson,
  'POST /v1/lessons/:id/undo': undoLatest,
  'POST /v1/forget': forget,
  'GET /v1/review': async (engine, { limit, ...place }) => ({
    ...(await engine.tasks.run(lessonTasks.reviewItems, { project: engine.projects.choose(place)?.name, limit })),
    leftOut: previewContext(engine, place).leftOut,
  }),
};
