import { defineTasks } from '../tasks/task.ts';

export const healthTasks = defineTasks('health', {
  checkup: () => import('./worker/checkup.ts'),
});
