import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ResourceLimits, Worker } from 'node:worker_threads';
import { Problem } from '../../core/errors.ts';
import type { Store } from '../../store/store.ts';
import type { ThreadReply, ThreadRequest } from '../thread.ts';
import { runTask, type TaskInput, type TaskName, type TaskOutput } from './task.ts';

const IDLE_MS = 10_000;
/** A hook may have to wait while a batch is stored. With no hooks to answer, fewer commits are faster. */
const BATCH_BYTES = { besideHooks: 768 * 1024, inCommand: 8 * 1024 * 1024 };
const BACKFILL_FILES = 32;
/** A line is garbage as soon as it is read, so a reader gains nothing from a large young generation. */
const READER_LIMITS = { maxYoungGenerationSizeMb: 12 };

export interface TaskRunner {
  /** How much transcript to read and store at a time. */
  batchBytes: number;
  run<Name extends TaskName>(name: Name, input: TaskInput<Name>): Promise<TaskOutput<Name>>;
  close(): Promise<void>;
}

/** Does the work in this thread, between the turns of whatever else it does. */
export function inlineRunner(store: Store): TaskRunner {
  return {
    batchBytes: BATCH_BYTES.inCommand,
    async run(name, input) {
      await nextTurn();
      return runTask(store, name, input);
    },
    close: () => Promise.resolve(),
  };
}

/** Keeps heavy work away from the thread that answers hooks. The thread ends when idle, and takes its memory with it. */
export class ThreadRunner implements TaskRunner {
  readonly batchBytes = BATCH_BYTES.besideHooks;
  readonly #database: string;
  readonly #limits: ResourceLimits | undefined;
  #thread: { worker: Worker; waiting: ((reply: ThreadReply) => void)[] } | undefined;
  #idleTimer: NodeJS.Timeout | undefined;

  constructor(database: string, limits?: ResourceLimits) {
    this.#database = database;
    this.#limits = limits;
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
    const worker = new Worker(new URL('thread.js', import.meta.url), {
      workerData: this.#database,
      resourceLimits: this.#limits,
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

/**
 * For a command: a backfill is read on a thread while this one learns from it. Less is not worth starting a thread.
 * The first batch is read here, so that there is something to learn from while the thread starts.
 */
export function commandRunner(store: Store, database: string): TaskRunner {
  const [inline, thread] = [inlineRunner(store), new ThreadRunner(database, READER_LIMITS)];
  let isBackfill = false;
  return {
    batchBytes: BATCH_BYTES.inCommand,
    run(name, input) {
      const runner = isBackfill && (name === 'read' || name === 'checkpoint') ? thread : inline;
      isBackfill ||= name === 'read' && (input as TaskInput<'read'>).paths.length >= BACKFILL_FILES;
      return runner.run(name, input);
    },
    close: () => thread.close(),
  };
}
