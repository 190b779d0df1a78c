import PQueue from 'p-queue';
import type { ModelTrial, ReflectionCounts } from '../../core/api/model.ts';
import { messageOf, Problem } from '../../core/errors.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { dayOf } from '../../core/text.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { failJob } from '../learning/retry.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { MODEL_OFF, pausedUntil } from './call.ts';
import { type CallOutcome, sendRequest, sendSettingsOf, tryOn } from './queue.ts';
import { reflectionTasks } from './tasks.ts';
import type { Owed } from './worker/requests.ts';

const TICK_MS = 2000;
/** What is typed within this time is heard in one request, and still within a minute. */
const GATHER_MS = 45_000;
/** After this many useless replies in a row, a run that somebody is waiting for gives up. */
const MAX_BAD_REPLIES = 3;

const USERS_PRIORITY = 1;

const COUNTED = {
  active: 'added',
  candidate: 'added',
  updated: 'updated',
  deleted: 'deleted',
  dropped: 'dropped',
} as const;
const NOTHING = {
  sessions: 0,
  messages: 0,
  added: 0,
  updated: 0,
  deleted: 0,
  dropped: 0,
  failed: 0,
  queued: 0,
  cost: 0,
  stopped: null,
};

function count(counts: ReflectionCounts, result: CallOutcome): void {
  counts.cost += result.cost;
  if ('failure' in result) {
    counts.failed += 1;
    return;
  }
  const { work, covers } = result.request.ticket;
  if (work === 'reflect') counts.sessions += 1;
  if (work === 'listen') counts.messages += covers.length;
  for (const { outcome } of result.verdicts) if (outcome !== 'known') counts[COUNTED[outcome]] += 1;
}

/** The part of the engine that it takes to report on the model. */
export interface ReflectionEngine extends Runtime {
  reflector: Reflector;
}

/** Takes the waiting work to the model that is on, a request at a time, so that each is judged in the light of those before it. */
export class Reflector {
  readonly #engine: LearningEngine;
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #trials = new PQueue();
  #calls = new AbortController();
  #isClosed = false;
  #timer: NodeJS.Timeout | undefined;
  #background: Promise<void> | undefined;
  /** The day and the settings that the queue was made under. Undefined when sessions have completed since. */
  #premises: string | undefined;
  /** When to look for messages that were typed since the queue was made. */
  #listenAt = Infinity;
  #owed: Owed[] = [];
  /** Why no call may be made. It is looked at again when the premises change. */
  #obstacle: Problem | undefined;

  constructor(engine: LearningEngine) {
    this.#engine = engine;
  }

  get obstacle(): Problem | undefined {
    return this.#obstacle;
  }

  /** For the daemon alone. */
  startInBackground(): void {
    this.#engine.learner.on('completed', () => {
      this.#premises = undefined;
      this.#tick();
    });
    this.#engine.learner.on('changed', () => {
      this.#listenAt = Math.min(this.#listenAt, this.#engine.now() + GATHER_MS);
    });
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
    this.#tick();
  }

  /** Does the work on one session, or all that is due in a project, and waits. */
  async reflect(on: { session: string } | { project: string }): Promise<ReflectionCounts> {
    const { store, settings } = this.#engine;
    const { enabled, automatic } = settings().model;
    const counts: ReflectionCounts = { enabled, ...NOTHING };
    if (!enabled) return counts;
    try {
      if ('session' in on) await this.#inTurn(() => this.#doSession(on.session, counts), USERS_PRIORITY);
      else if (automatic) await this.#doProject(on.project, counts);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      counts.stopped = error.message;
    }
    return { ...counts, queued: store.jobs.count('reflect') };
  }

  try(session: string): Promise<ModelTrial> {
    return this.#trials.add(() => tryOn(this.#engine, session, this.#calls.signal));
  }

  /** Follows a switch at once, and gives whatever had failed a fresh start. */
  async restart(): Promise<void> {
    const { store, settings } = this.#engine;
    if (!settings().model.enabled) this.#stopCalls();
    store.transaction(() => {
      store.ledger.forgiveFailures();
      store.jobs.dropModelWork();
    });
    await this.#requeue();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    clearInterval(this.#timer);
    this.#calls.abort();
    await Promise.all([this.#background, this.#queue.onIdle(), this.#trials.onIdle()]);
  }

  #stopCalls(): void {
    this.#calls.abort();
    if (!this.#isClosed) this.#calls = new AbortController();
  }

  #premisesNow(): string {
    const { model, exclude } = this.#engine.settings();
    return JSON.stringify([dayOf(isoNow(this.#engine)), model, exclude]);
  }

  #isStale(): boolean {
    return this.#premises !== this.#premisesNow() || this.#engine.now() >= this.#listenAt;
  }

  #owedIn(project: string): Promise<Owed[]> {
    return this.#engine.tasks.run(reflectionTasks.owed, { ...sendSettingsOf(this.#engine), project });
  }

  /** The queue follows from what is stored, so no crash or missed event can lose work from it. */
  async #requeue(): Promise<void> {
    const { store, settings, faults } = this.#engine;
    const { enabled, automatic } = settings().model;
    this.#premises = this.#premisesNow();
    this.#listenAt = Infinity;
    this.#obstacle = undefined;
    faults.clear('model');
    this.#owed = enabled && automatic ? await this.#owedIn(EVERYWHERE) : [];
    store.transaction(() => {
      if (this.#owed.length === 0) store.jobs.dropModelWork();
      for (const { work, subjects } of this.#owed) store.jobs.replace(work, subjects);
    });
  }

  #inTurn<Value>(step: () => Promise<Value>, priority = 0): Promise<Value> {
    return this.#queue.add(() => (this.#isClosed ? Promise.reject(MODEL_OFF) : step()), { priority });
  }

  /** Chooses within its turn, so that two callers never send the same request. Null when none of `owed` is due. */
  async #doNext(owed: Owed[]): Promise<CallOutcome | undefined | null> {
    const { store, tasks, now } = this.#engine;
    for (const { work, subjects } of owed) {
      const subject = subjects.find((each) => store.jobs.isDue(work, each, now()));
      if (subject === undefined) continue;
      try {
        const request = await tasks.run(reflectionTasks.request, { ...sendSettingsOf(this.#engine), work, subject });
        if (request) return await sendRequest(this.#engine, request, this.#calls.signal);
        store.jobs.finish(work, subject);
      } catch (error) {
        if (error instanceof Problem) throw error;
        // One session that cannot be read must neither block the rest nor be paid for without end.
        failJob(this.#engine, store.jobs.ensure(work, subject), messageOf(error));
      }
      return undefined;
    }
    return null;
  }

  async #doSession(session: string, counts: ReflectionCounts): Promise<void> {
    const input = { ...sendSettingsOf(this.#engine), session, anew: false };
    for (const request of await this.#engine.tasks.run(reflectionTasks.sessionRequests, input)) {
      const result = await sendRequest(this.#engine, request, this.#calls.signal);
      if (result) count(counts, result);
      if (!result || !('failure' in result)) continue;
      counts.stopped = result.failure.message;
      if (result.failure.isOfService) return;
    }
  }

  /** Replies can give rise to more work, so it looks again until a look finds none. */
  async #doProject(project: string, counts: ReflectionCounts): Promise<void> {
    let badReplies = 0;
    let answers = 0;
    await this.#requeue();
    for (const owed = await this.#owedIn(project); counts.stopped === null; ) {
      const result = await this.#inTurn(() => this.#doNext(owed));
      if (result === null) return answers > 0 ? this.#doProject(project, counts) : undefined;
      if (!result) continue;
      count(counts, result);
      badReplies = 'failure' in result ? badReplies + 1 : 0;
      if (!('failure' in result)) answers += 1;
      else if (result.failure.isOfService || badReplies === MAX_BAD_REPLIES) counts.stopped = result.failure.message;
    }
  }

  #tick(): void {
    if (!this.#engine.settings().model.enabled) this.#stopCalls();
    this.#background ??= this.#work().finally(() => {
      this.#background = undefined;
    });
  }

  async #work(): Promise<void> {
    const { store, settings, faults, now } = this.#engine;
    const isDue = (): boolean => pausedUntil(store) <= now() && store.jobs.isModelDue(now());
    try {
      while (!this.#isClosed) {
        if (this.#isStale()) await this.#requeue();
        const { enabled, automatic } = settings().model;
        if (!enabled || !automatic || this.#obstacle || !isDue()) return;
        if ((await this.#inTurn(() => this.#doNext(this.#owed))) === null) return;
      }
    } catch (error) {
      if (error === MODEL_OFF) return;
      this.#obstacle = error instanceof Problem ? error : new Problem('reflection_failed', messageOf(error));
      if (this.#obstacle.code !== 'cap_reached')
        faults.report('model', `Reflection has stopped: ${this.#obstacle.message}`);
    }
  }
}
