import { defineTasks } from '../tasks/task.ts';

export const fileTasks = defineTasks('files', {
  knowledgeOf: () => import('./worker/knowledge.ts'),
  knowledgeOfAll: () => import('./worker/knowledge.ts'),
  news: () => import('./worker/news.ts'),
});
