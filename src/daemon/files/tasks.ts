import { defineTasks } from '../tasks/task.ts';

export const fileTasks = defineTasks('files', {
  brain: () => import('./worker/knowledge.ts'),
  brains: () => import('./worker/knowledge.ts'),
  news: () => import('./worker/news.ts'),
});
