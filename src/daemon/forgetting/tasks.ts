import { defineTasks } from '../tasks/task.ts';

export const forgettingTasks = defineTasks('forgetting', {
  rehearse: () => import('./worker/rehearse.ts'),
});
