import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { codeOf, messageOf, Problem } from '../../core/errors.ts';
import { BUILD, REPLACED } from '../../home/package.ts';
import { openReadOnlyStore, type Store } from '../../store/store.ts';
import type { Task } from './task.ts';

export type ThreadData = { database: string; build: string };
export type ThreadRequest = { id: string; input: unknown } | 'stop';
export type ThreadReply = { output: unknown } | { error: { message: string; code?: string; status?: number } };

async function answer(
  store: Store,
  tasks: Task[],
  { id, input }: Exclude<ThreadRequest, 'stop'>,
): Promise<ThreadReply> {
  try {
    const task = tasks.find((each) => each.id === id);
    if (!task) throw new Error(`The task ${id} is not listed in daemon/thread.ts.`);
    return { output: await task.run(store, input) };
  } catch (error) {
    const status = error instanceof Problem ? error.status : undefined;
    return { error: { message: messageOf(error), code: codeOf(error), status } };
  }
}

/** The other end of a `ThreadRunner`: runs the tasks that it asks for, until it says to stop. */
export async function serveTasks(tasks: Task[]): Promise<void> {
  const { database, build }: ThreadData = workerData;
  // After an upgrade in place, an older daemon starts this file, and would store results that it does not understand.
  if (build !== BUILD) throw new Error(REPLACED);
  const store = openReadOnlyStore(database);
  // One at a time, because replies are matched to requests by their order.
  for await (const [request] of parentPort ? (on(parentPort, 'message') as AsyncIterable<[ThreadRequest]>) : []) {
    if (request === 'stop') break;
    parentPort?.postMessage(await answer(store, tasks, request));
  }
  store.close();
  parentPort?.close();
}
