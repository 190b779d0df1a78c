import { defineTasks } from '../tasks/task.ts';

export const reflectionTasks = defineTasks('reflection', {
  owed: () => import('./worker/requests.ts'),
  request: () => import('./worker/requests.ts'),
  rulings: () => import('./worker/requests.ts'),
  sessionRequests: () => import('./worker/requests.ts'),
});
