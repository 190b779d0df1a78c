import type { Store } from '../../store/store.ts';

/**
 * The heavy work, by the file that exports it. A task only reads the store and returns plain data, so it can run on
 * another thread, which loads no more than it is asked to do.
 */
const TASKS = {
  archive: () => import('../learning/worker/archive.ts'),
  backUp: () => import('../learning/worker/safekeeping.ts'),
  backtest: () => import('../guards/worker/reports.ts'),
  bequeath: () => import('../learning/worker/bequeath.ts'),
  brain: () => import('../files/worker/knowledge.ts'),
  brains: () => import('../files/worker/knowledge.ts'),
  breaches: () => import('../guards/worker/reports.ts'),
  browse: () => import('../lessons/worker/browse.ts'),
  checkpoint: () => import('../learning/worker/safekeeping.ts'),
  checkup: () => import('../health/worker/checkup.ts'),
  extract: () => import('../learning/worker/extract.ts'),
  guardReports: () => import('../guards/worker/reports.ts'),
  insights: () => import('../sessions/worker/reports.ts'),
  inspect: () => import('../learning/worker/inspect.ts'),
  news: () => import('../files/worker/news.ts'),
  overview: () => import('../lessons/worker/overview.ts'),
  owed: () => import('../reflection/worker/requests.ts'),
  read: () => import('../learning/worker/read.ts'),
  refold: () => import('../learning/worker/refold.ts'),
  reportCard: () => import('../sessions/worker/reports.ts'),
  reportCards: () => import('../sessions/worker/reports.ts'),
  request: () => import('../reflection/worker/requests.ts'),
  review: () => import('../lessons/worker/review.ts'),
  rulings: () => import('../reflection/worker/requests.ts'),
  sessionRequests: () => import('../reflection/worker/requests.ts'),
  sweep: () => import('../lessons/worker/sweep.ts'),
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
