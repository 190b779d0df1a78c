import type { Store } from '../../store/store.ts';

/**
 * The heavy work, by the file that exports it. A task only reads the store and returns plain data, so it can run on
 * another thread, which loads no more than it is asked to do.
 */
const TASKS = {
  archive: () => import('./archive.ts'),
  backUp: () => import('./safekeeping.ts'),
  backtest: () => import('./guards.ts'),
  bequeath: () => import('./bequeath.ts'),
  brain: () => import('./brain.ts'),
  brains: () => import('./brain.ts'),
  breaches: () => import('./guards.ts'),
  browse: () => import('./browse.ts'),
  checkpoint: () => import('./safekeeping.ts'),
  checkup: () => import('./checkup.ts'),
  extract: () => import('./extract.ts'),
  guardReports: () => import('./guards.ts'),
  insights: () => import('./reports.ts'),
  inspect: () => import('./inspect.ts'),
  news: () => import('./news.ts'),
  overview: () => import('./overview.ts'),
  owed: () => import('./reflect.ts'),
  read: () => import('./read.ts'),
  refold: () => import('./refold.ts'),
  reportCard: () => import('./reports.ts'),
  reportCards: () => import('./reports.ts'),
  request: () => import('./reflect.ts'),
  review: () => import('./review.ts'),
  rulings: () => import('./reflect.ts'),
  sessionRequests: () => import('./reflect.ts'),
  sweep: () => import('./sweep.ts'),
};

export type TaskName = keyof typeof TASKS;

type Exports<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
type Task<Name extends TaskName> =
  Exports<Name> extends Record<Name, infer Found extends (...args: never[]) => unknown> ? Found : never;

export type TaskInput<Name extends TaskName> = Parameters<Task<Name>>[1];
export type TaskOutput<Name extends TaskName> = ReturnType<Task<Name>>;

export async function runTask<Name extends TaskName>(
  store: Store,
  name: Name,
  input: TaskInput<Name>,
): Promise<TaskOutput<Name>> {
  const task = Reflect.get(await TASKS[name](), name) as (store: Store, input: TaskInput<Name>) => TaskOutput<Name>;
  // One transaction, so that all its reads see one state.
  return store.transaction(() => task(store, input));
}
