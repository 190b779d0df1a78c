import { defineTasks } from '../tasks/task.ts';

export const guardTasks = defineTasks('guards', {
  backtest: () => import('./worker/reports.ts'),
  breaches: () => import('./worker/reports.ts'),
  guardReports: () => import('./worker/reports.ts'),
  tryOut: () => import('./worker/reports.ts'),
});
