import { on } from 'node:events';
import { parentPort, workerData } from 'node:worker_threads';
import { codeOf, messageOf, Problem } from '../core/errors.ts';
import { openReadOnlyStore } from '../store/store.ts';
import { runTask, type TaskInput, type TaskName } from './tasks/task.ts';

export type ThreadRequest = { name: TaskName; input: TaskInput<TaskName> } | 'stop';
export type ThreadReply = { output: unknown } | { error: { message: string; code?: string; status?: number } };

const store = openReadOnlyStore(workerData);

async function answer({ name, input }: Exclude<ThreadRequest, 'stop'>): Promise<ThreadReply> {
  try {
    return { output: await runTask(store, name, input) };
  } catch (error) {
    return {
      error: {
        message: messageOf(error),
        code: codeOf(error),
        status: error instanceof Problem ? error.status : undefined,
      },
    };
  }
}

// One at a time, because replies are matched to requests by their order.
for await (const [request] of parentPort ? (on(parentPort, 'message') as AsyncIterable<[ThreadRequest]>) : []) {
  if (request === 'stop') break;
  parentPort?.postMessage(await answer(request));
}
store.close();
parentPort?.close();
