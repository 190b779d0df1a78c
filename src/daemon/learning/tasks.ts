import { defineTasks } from '../tasks/task.ts';

export const learningTasks = defineTasks('learning', {
  archive: () => import('./worker/archive.ts'),
  backUp: () => import('./worker/safekeeping.ts'),
  legaciesToKeep: () => import('./worker/legacies.ts'),
  checkpoint: () => import('./worker/safekeeping.ts'),
  extract: () => import('./worker/extract.ts'),
  inspect: () => import('./worker/inspect.ts'),
  planIndex: () => import('./worker/plan-index.ts'),
  read: () => import('./worker/read.ts'),
  refold: () => import('./worker/refold.ts'),
});
