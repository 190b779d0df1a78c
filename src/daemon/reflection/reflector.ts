import PQueue from 'p-queue';
import type { ReflectionCounts, Trial } from '../../core/api/model.ts';
import { messageOf, Problem } from '../../core/errors.ts';
import { EVERYWHERE } from '../../core/project.ts';
import { dayOf } from '../../core/text.ts';
import type { Learner } from '../learning/learner.ts';
import { failJob } from '../learning/retry.ts';
import { isoNow, type Workshop } from '../workshop.ts';
import { MODEL_OFF } from './call.ts';
import { type Reflected, reflectOn, tryOn } from './session.ts';
import { pausedUntil } from './status.ts';

const TICK_MS = 2000;
/** After this many useless replies in a row, a run that somebody is waiting for gives up. */
const MAX_BAD_REPLIES = 3;

const COUNTED = {
  active: 'added',
  candidate: 'added',
  updated: 'updated',
  deleted: 'deleted',
  dropped: 'dropped',
} as const;
const NOTHING = {
  sessions: 0,
  added: 0,
  updated: 0,
  deleted: 0,
  dropped: 0,
  failed: 0,
  queued: 0,
  cost: 0,
  stopped: null,
};

function count(counts: ReflectionCounts, reflected: Reflected): void {
  counts.cost += reflected.cost;
  counts['failure' in reflected ? 'failed' : 'sessions'] += 1;
  for (const { outcome } of 'verdicts' in reflected ? reflected.verdicts : [])
    if (outcome !== 'known') counts[COUNTED[outcome]] += 1;
}

/** Takes sessions to the model one at a time, so that each is judged in the light of those before it. */
export class Reflector {
  readonly #workshop: Workshop;
  readonly #learner: Learner;
  readonly #queue = new PQueue({ concurrency: 1 });
  readonly #trials = new PQueue();
  #calls = new AbortController();
  #isClosed = false;
  #timer: NodeJS.Timeout | undefined;
  #background: Promise<void> | undefined;
  /** The day and the settings that the queue was made under. Undefined when sessions have completed since. */
  #premises: string | undefined;
  /** Why no call may be made. It is looked at again when the premises change. */
  #obstacle: Problem | undefined;

  constructor(workshop: Workshop, learner: Learner) {
    this.#workshop = workshop;
    this.#learner = learner;
  }

  get obstacle(): Problem | undefined {
    return this.#obstacle;
  }

  /** For the daemon alone. */
  startInBackground(): void {
    this.#learner.on('completed', () => {
      this.#premises = undefined;
      this.#tick();
    });
    this.#timer = setInterval(() => this.#tick(), TICK_MS);
    this.#tick();
  }

  /** Reflects on one session, or on those of a project that are due, and waits. */
  async reflect(on: { session: string } | { project: string }): Promise<ReflectionCounts> {
    const { store, settings } = this.#workshop;
    const { enabled, automatic } = settings().model;
    const counts: ReflectionCounts = { enabled, ...NOTHING };
    if (!enabled) return counts;
    try {
      if ('session' in on) {
        const reflected = await this.#inTurn(() => on.session, 1);
        if (reflected) count(counts, reflected);
        if (reflected && 'failure' in reflected) counts.stopped = reflected.failure.message;
      } else if (automatic) await this.#reflectOnAll(on.project, counts);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      counts.stopped = error.message;
    }
    return { ...counts, queued: store.jobs.count('reflect') };
  }

  try(session: string): Promise<Trial> {
    return this.#trials.add(() => tryOn(this.#workshop, session, this.#calls.signal));
  }

  /** Follows a switch at once, and gives whatever had failed a fresh start. */
  async restart(): Promise<void> {
    const { store, settings } = this.#workshop;
    if (!settings().model.enabled) this.#stopCalls();
    store.transaction(() => {
      store.ledger.forgiveFailures();
      store.reflections.forgiveFailures();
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
    const { model, exclude } = this.#workshop.settings();
    return JSON.stringify([dayOf(isoNow(this.#workshop)), model, exclude]);
  }

  /** The queue follows from what is stored, so no crash or missed event can lose a session from it. */
  async #requeue(): Promise<void> {
    const { store, tasks, settings, faults } = this.#workshop;
    const { enabled, automatic, minMessages } = settings().model;
    this.#premises = this.#premisesNow();
    this.#obstacle = undefined;
    faults.clear('model');
    const sessions = enabled && automatic ? await tasks.run('backlog', minMessages) : [];
    store.transaction(() => store.reflections.setQueue(sessions));
  }

  /** `choose` runs when the turn comes, so that two callers never send the same session. Null when it finds none. */
  #inTurn(choose: () => string | undefined, priority = 0): Promise<Reflected | undefined | null> {
    const { store } = this.#workshop;
    return this.#queue.add(
      async () => {
        if (this.#isClosed) throw MODEL_OFF;
        const session = choose();
        if (session === undefined) return null;
        try {
          return await reflectOn(this.#workshop, this.#learner, session, this.#calls.signal);
        } catch (error) {
          if (error instanceof Problem) throw error;
          // One session that cannot be read must neither block the rest nor be paid for without end.
          failJob(this.#workshop, store.reflections.jobFor(session), messageOf(error));
          return undefined;
        }
      },
      { priority },
    );
  }

  async #reflectOnAll(project: string, counts: ReflectionCounts): Promise<void> {
    const { store, now } = this.#workshop;
    await this.#requeue();
    for (let badReplies = 0; counts.stopped === null; ) {
      const reflected = await this.#inTurn(() => store.reflections.nextDue(project, now()));
      if (reflected === null) return;
      if (!reflected) continue;
      count(counts, reflected);
      badReplies = 'failure' in reflected ? badReplies + 1 : 0;
      if ('failure' in reflected && (reflected.failure.isOfService || badReplies === MAX_BAD_REPLIES))
        counts.stopped = reflected.failure.message;
    }
  }

  #tick(): void {
    if (!this.#workshop.settings().model.enabled) this.#stopCalls();
    this.#background ??= this.#work().finally(() => {
      this.#background = undefined;
    });
  }

  async #work(): Promise<void> {
    const { store, settings, faults, now } = this.#workshop;
    const next = (): string | undefined =>
      pausedUntil(store) > now() ? undefined : store.reflections.nextDue(EVERYWHERE, now());
    try {
      while (!this.#isClosed) {
        if (this.#premises !== this.#premisesNow()) await this.#requeue();
        const { enabled, automatic } = settings().model;
        if (!enabled || !automatic || this.#obstacle || (await this.#inTurn(next)) === null) return;
      }
    } catch (error) {
      if (error === MODEL_OFF) return;
      this.#obstacle = error instanceof Problem ? error : new Problem('reflection_failed', messageOf(error));
      if (this.#obstacle.code !== 'cap_reached')
        faults.report('model', `Reflection has stopped: ${this.#obstacle.message}`);
    }
  }
}
