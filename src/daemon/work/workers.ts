import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Problem } from '../../core/errors.ts';
import type { Store } from '../../store/store.ts';
import { runTask, type TaskInput, type TaskName, type TaskOutput } from './tasks.ts';
import type { ThreadReply, ThreadRequest } from './thread.ts';

const IDLE_MS = 10_000;
const BACKFILL_FILES = 32;

export interface TaskRunner {
  run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>>;
  close(): Promise<void>;
}

/** Does the work in this thread, between the turns of whatever else it does. */
export function inlineRunner(store: Store): TaskRunner {
  return {
    async run(name, input) {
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
    if ('output' in reply) return reply.output as TaskOutput<Name>;
    const { code, message, status } = reply.error;
    throw code && status ? new Problem(code, message, status) : Object.assign(new Error(message), { code });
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

/** For a command: a backfill is read on a thread while this one learns from it. Less is not worth starting a thread. */
export function commandRunner(store: Store, database: string): TaskRunner {
  const [inline, thread] = [inlineRunner(store), new ThreadRunner(database)];
  let isBackfill = false;
  return {
    run(name, input) {
      isBackfill ||= name === 'read' && (input as TaskInput<'read'>).paths.length >= BACKFILL_FILES;
      return (isBackfill && name === 'read' ? thread : inline).run(name, input);
    },
    close: () => thread.close(),
  };
}
