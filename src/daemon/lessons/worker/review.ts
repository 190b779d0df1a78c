import type { Output } from '../../../core/api/index.ts';
import { type Lesson, OPEN } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { reviewQueue } from '../../../memory/review.ts';
import type { Store } from '../../../store/store.ts';

/** `project` is a project's name, or undefined for all. */
export function reviewItems(
  store: Store,
  { project, limit }: { project?: string; limit: number },
): Omit<Output<'GET /v1/review'>, 'leftOut'> {
  const isShown = (lesson: Lesson): boolean => !project || lesson.scope === 'global' || lesson.project === project;
  const lessons = store.lessons.list({ project: EVERYWHERE, statuses: OPEN });
  const items = reviewQueue(lessons, isShown, store.journal.aboutLessons());
  return { items: items.slice(0, limit), total: items.length };
}
