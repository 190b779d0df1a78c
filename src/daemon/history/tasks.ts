import { defineTasks } from '../tasks/task.ts';

export const historyTasks = defineTasks('history', {
  findPassages: () => import('./worker/find.ts'),
  turnsAround: () => import('./worker/around.ts'),
});
