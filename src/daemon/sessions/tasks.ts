import { defineTasks } from '../tasks/task.ts';

export const sessionTasks = defineTasks('sessions', {
  insights: () => import('./worker/reports.ts'),
  reportCard: () => import('./worker/reports.ts'),
  reportCards: () => import('./worker/reports.ts'),
});
