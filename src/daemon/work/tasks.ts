import { backUp } from '../../store/backup.ts';
import type { Store } from '../../store/store.ts';
import { archive } from './archive.ts';
import { brain, brains } from './brain.ts';
import { browse } from './browse.ts';
import { checkup } from './checkup.ts';
import { extract } from './extract.ts';
import { backtest, breaches, guardReports } from './guards.ts';
import { inspect } from './inspect.ts';
import { news } from './news.ts';
import { overview } from './overview.ts';
import { read } from './read.ts';
import { backlog, digest, rulings } from './reflect.ts';
import { refold } from './refold.ts';
import { insights, reportCard, reportCards } from './reports.ts';
import { review } from './review.ts';
import { sweep } from './sweep.ts';

/** The heavy work. A task only reads the store and returns plain data, so it can run on another thread. */
const TASKS = {
  archive,
  backUp: (_: Store, database: string): void => backUp(database),
  backlog,
  backtest,
  brain,
  brains,
  breaches,
  browse,
  checkup,
  overview,
  review,
  news,
  digest,
  extract,
  guardReports,
  insights,
  inspect,
  read,
  refold,
  reportCard,
  reportCards,
  rulings,
  sweep,
};

export type TaskName = keyof typeof TASKS;
export type TaskInput<Name extends TaskName> = Parameters<(typeof TASKS)[Name]>[1];
export type TaskOutput<Name extends TaskName> = ReturnType<(typeof TASKS)[Name]>;

export function runTask<Name extends TaskName>(store: Store, name: Name, input: TaskInput<Name>): TaskOutput<Name> {
  const task = TASKS[name] as (store: Store, input: TaskInput<Name>) => TaskOutput<Name>;
  // One transaction, so that all its reads see one state.
  return store.transaction(() => task(store, input));
}
