import type { steeringEndpoints } from '../../core/api/steering.ts';
import type { Lesson } from '../../core/lesson.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { editLesson, undoLatest } from '../../daemon/lessons/edit.ts';
import { forget } from '../../daemon/lessons/forget.ts';
import { reviewQueue } from '../../memory/review.ts';
import type { Handlers } from '../handlers.ts';

export const steeringHandlers: Handlers<typeof steeringEndpoints> = {
  'PATCH /v1/lessons/:id': editLesson,
  'POST /v1/lessons/:id/undo': undoLatest,
  'POST /v1/forget': forget,
  'GET /v1/review': ({ store, projects }, { limit, ...place }) => {
    const project = projects.choose(place);
    const isShown = (lesson: Lesson): boolean =>
      !project || lesson.scope === 'global' || lesson.project === project.name;
    const lessons = store.lessons.list({ project: EVERYWHERE, statuses: ['active', 'dormant', 'candidate'] });
    const items = reviewQueue(lessons, isShown, store.journal.aboutLessons());
    return { items: items.slice(0, limit), total: items.length };
  },
};
