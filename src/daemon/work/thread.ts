import { parentPort, workerData } from 'node:worker_threads';
import { codeOf, messageOf } from '../../core/errors.ts';
import { openReadOnlyStore } from '../../store/store.ts';
import { runTask, type TaskInput, type TaskName } from './tasks.ts';

export type ThreadRequest = { name: TaskName; input: TaskInput<TaskName> } | 'stop';
export type ThreadReply = { output: unknown } | { error: { message: string; code?: string } };

const store = openReadOnlyStore(workerData);

function answer({ name, input }: Exclude<ThreadRequest, 'stop'>): ThreadReply {
  try {
    return { output: runTask(store, name, input) };
  } catch (error) {
    return { error: { message: messageOf(error), code: codeOf(error) } };
  }
}

parentPort?.on('message', (request: ThreadRequest) => {
  if (request !== 'stop') return parentPort?.postMessage(answer(request));
  store.close();
  parentPort?.close();
});
