import type { Store } from '../../store/store.ts';
import { inlineRunner, type TaskRunner, ThreadRunner } from '../tasks/runner.ts';
import { learningTasks } from './tasks.ts';
import type { ReadRequest } from './worker/read.ts';

const BACKFILL_FILES = 32;
/** A line is garbage as soon as it is read, so a reader gains nothing from a large young generation. */
const READER_LIMITS = { maxYoungGenerationSizeMb: 12 };

/**
 * For a command: a backfill is read on a thread while this one learns from it. Less is not worth starting a thread.
 * The first batch is read here, so that there is something to learn from while the thread starts.
 */
export function commandRunner(store: Store, database: string): TaskRunner {
  const [inline, thread] = [inlineRunner(store), new ThreadRunner(database, READER_LIMITS)];
  const { read, checkpoint } = learningTasks;
  let isBackfill = false;
  return {
    run(task, input) {
      const runner = isBackfill && [read.id, checkpoint.id].includes(task.id) ? thread : inline;
      isBackfill ||= task.id === read.id && (input as ReadRequest).paths.length >= BACKFILL_FILES;
      return runner.run(task, input);
    },
    close: () => thread.close(),
  };
}
