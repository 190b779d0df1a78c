import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import type { Store } from '../../store/store.ts';
import type { TaskInput, TaskName, TaskOutput } from './tasks.ts';
import type { ThreadReply, ThreadRequest } from './thread.ts';

const IDLE_MS = 10_000;

export interface TaskRunner {
  run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>>;
  close(): Promise<void>;
}

/** For a process that answers no hooks. */
export function inlineRunner(store: Store): TaskRunner {
  return {
    async run(name, input) {
      const { runTask } = await import('./tasks.ts');
      await nextTurn();
      return runTask(store, name, input);
    },
    close: () => Promise.resolve(),
  };
}

/** Keeps heavy work away from the thread that answers hooks. The thread ends when idle, and takes its memory with it. */
export class ThreadRunner implements TaskRunner {
  readonly #database: string;
  #thread: { worker: Worker; waiting: ((reply: ThreadReply) => void)[] } | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(database: string) {
    this.#database = database;
  }

  async run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>> {
    clearTimeout(this.#idleTimer);
    const { worker, waiting } = this.#thread ?? this.#start();
    worker.postMessage({ name, input } satisfies ThreadRequest);
    const reply = await new Promise<ThreadReply>((resolve) => waiting.push(resolve));
    clearTimeout(this.#idleTimer);
    if (waiting.length === 0) this.#idleTimer = setTimeout(() => void this.close(), IDLE_MS).unref();
    if ('error' in reply) throw Object.assign(new Error(reply.error.message), { code: reply.error.code });
    return reply.output as TaskOutput<Name>;
  }

  async close(): Promise<void> {
    clearTimeout(this.#idleTimer);
    const worker = this.#thread?.worker;
    this.#thread = undefined;
    worker?.postMessage('stop' satisfies ThreadRequest);
    if (worker) await once(worker, 'exit').catch(() => undefined);
  }

  #start(): { worker: Worker; waiting: ((reply: ThreadReply) => void)[] } {
    const worker = new Worker(new URL('thread.js', import.meta.url), { workerData: this.#database });
    const waiting: ((reply: ThreadReply) => void)[] = [];
    worker.on('message', (reply: ThreadReply) => waiting.shift()?.(reply));
    worker.on('error', (error: NodeJS.ErrnoException) => {
      if (this.#thread?.worker === worker) this.#thread = undefined;
      for (const settle of waiting.splice(0)) settle({ error: { message: error.message, code: error.code } });
    });
    this.#thread = { worker, waiting };
    return this.#thread;
  }
}
