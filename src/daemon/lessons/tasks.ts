import { defineTasks } from '../tasks/task.ts';

export const lessonTasks = defineTasks('lessons', {
  browse: () => import('./worker/browse.ts'),
  overview: () => import('./worker/overview.ts'),
  reviewItems: () => import('./worker/review.ts'),
});
