import type { Runtime } from '../runtime.ts';
import { inlineRunner, type TaskRunner, ThreadRunner } from '../tasks/runner.ts';
import { compilePatternsOnce } from '../v8.ts';
import { learningTasks } from './tasks.ts';
import type { ReadRequest } from './worker/read.ts';

/** Fewer transcripts or sessions are done before a thread has warmed up. */
const WORTH_A_THREAD = 32;
/** Enough that the thread does not run dry while this one is busy. */
const THREAD_TASKS = 4;

/**
 * Shares a command's work with one thread. A backfill is read and stored here while the thread learns from it, so that
 * each warms up only its own code and no event is copied between them. Both plan the index.
 */
export function commandRunner({ home, store, settings }: Pick<Runtime, 'home' | 'store' | 'settings'>): TaskRunner {
  const [inline, thread] = [inlineRunner(store), new ThreadRunner(home.database)];
  const { read, extract, planIndex } = learningTasks;
  let isBackfill = false;
  let isBusyHere = false;

  function beginBackfill(): void {
    isBackfill = true;
    compilePatternsOnce();
    // The thread loads the detectors while the first batch is read. If it cannot, the next task says so.
    thread.run(extract, { sessions: [], settings: settings() }).catch(() => undefined);
  }

  function suitsThread(id: string): boolean {
    if (id === planIndex.id) return isBusyHere && store.jobs.count('index') >= WORTH_A_THREAD;
    return isBackfill && id !== read.id;
  }

  return {
    lanes: THREAD_TASKS,
    run(task, input) {
      if (!isBackfill && task.id === read.id && (input as ReadRequest).paths.length >= WORTH_A_THREAD) beginBackfill();
      if (suitsThread(task.id)) return thread.run(task, input);
      isBusyHere = true;
      return inline.run(task, input).finally(() => {
        isBusyHere = false;
      });
    },
    close: () => thread.close(),
  };
}
