import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { Problem } from '../../core/errors.ts';
import { BUILD } from '../../home/package.ts';
import type { Store } from '../../store/store.ts';
import type { ThreadData, ThreadReply, ThreadRequest } from './serve.ts';
import type { Task } from './task.ts';

const IDLE_MS = 10_000;
/** By default the young generation alone grows to 48 MB. */
const LIMITS = { maxYoungGenerationSizeMb: 12 };

export interface TaskRunner {
  /** How many tasks it should be given at once. */
  readonly lanes: number;
  run<Input, Output>(task: Task<Input, Output>, input: NoInfer<Input>): Promise<Output>;
  /** Keeps a thread, with what it holds for some subject, from ending so soon. It replaces the last such wish. */
  stayFor?(subject: string, milliseconds: number): void;
  close(): Promise<void>;
}

/** Does the work in this thread, between the turns of whatever else it does. */
export function inlineRunner(store: Store): TaskRunner {
  return {
    lanes: 1,
    async run(task, input) {
      await nextTurn();
      return task.run(store, input);
    },
    close: () => Promise.resolve(),
  };
}

/** Keeps heavy work away from the thread that answers hooks. The thread ends when idle, and takes its memory with it. */
export class ThreadRunner implements TaskRunner {
  /** Whatever is urgent must wait for no more than one task. */
  readonly lanes = 1;
  readonly #database: string;
  #thread: { worker: Worker; waiting: ((reply: ThreadReply) => void)[] } | undefined;
  #idleTimer: NodeJS.Timeout | undefined;
  readonly #staysUntil = new Map<string, number>();

  constructor(database: string) {
    this.#database = database;
  }

  async run<Input, Output>(task: Task<Input, Output>, input: NoInfer<Input>): Promise<Output> {
    clearTimeout(this.#idleTimer);
    const { worker, waiting } = this.#thread ?? this.#start();
    worker.postMessage({ id: task.id, input } satisfies ThreadRequest);
    const reply = await new Promise<ThreadReply>((resolve) => waiting.push(resolve));
    clearTimeout(this.#idleTimer);
    if (waiting.length === 0) this.#idleTimer = setTimeout(() => this.#endIfUnwanted(), IDLE_MS).unref();
    if ('output' in reply) return reply.output as Output;
    const { code, message, status } = reply.error;
    throw code && status ? new Problem(code, message, status) : Object.assign(new Error(message), { code });
  }

  stayFor(subject: string, milliseconds: number): void {
    if (milliseconds > 0) this.#staysUntil.set(subject, Date.now() + milliseconds);
    else this.#staysUntil.delete(subject);
  }

  #endIfUnwanted(): void {
    for (const [subject, until] of this.#staysUntil) if (until <= Date.now()) this.#staysUntil.delete(subject);
    if (this.#staysUntil.size > 0) this.#idleTimer?.refresh();
    else void this.close();
  }

  async close(): Promise<void> {
    clearTimeout(this.#idleTimer);
    const worker = this.#thread?.worker;
    this.#thread = undefined;
    this.#staysUntil.clear();
    worker?.postMessage('stop' satisfies ThreadRequest);
    if (worker) await once(worker, 'exit').catch(() => undefined);
  }

  #start(): { worker: Worker; waiting: ((reply: ThreadReply) => void)[] } {
    const worker = new Worker(new URL('thread.js', import.meta.url), {
      workerData: { database: this.#database, build: BUILD } satisfies ThreadData,
      resourceLimits: LIMITS,
    });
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
