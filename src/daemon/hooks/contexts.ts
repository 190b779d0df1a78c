import { EventEmitter } from 'node:events';
import QuickLRU from 'quick-lru';
import type { Delivery } from '../../core/delivery.ts';
import { messageOf } from '../../core/errors.ts';
import type { HookRequest } from '../../core/hook.ts';
import { tokensIn } from '../../core/text.ts';
import type { AlreadyTold, Message } from '../../recall/message.ts';
import { noteLesson } from '../learning/changes.ts';
import { isoNow, quietSince, type Runtime } from '../runtime.ts';

const MAX_CONTEXTS = 500;

/** Working memory: one conversation with the model, a session's own or a subagent's. */
export interface Context extends AlreadyTold {
  session: string;
  subagent: string;
  /** Where the session was launched, or moved to. The payloads' `cwd` follows the shell, even out of the project. */
  folder: string;
  transcript?: string;
  startedAt: string;
  lessons: Set<number>;
  remarks: Set<string>;
  /** How often things happened here, by name. */
  tallies: Map<string, number>;
  /** How many calls had been made here when each lesson was last told. */
  toldAtCall: Map<number, number>;
}

/** The tally of the calls whose results the hooks were shown. */
export const CALLS = 'calls';

export function tally({ tallies }: Context, name: string): number {
  const count = (tallies.get(name) ?? 0) + 1;
  tallies.set(name, count);
  return count;
}

/** Remembers what each live context was told. The log of deliveries brings that back after a restart. */
export class Contexts extends EventEmitter<{ logged: [] }> {
  readonly #runtime: Runtime;
  readonly #live = new QuickLRU<string, Context>({ maxSize: MAX_CONTEXTS });
  readonly #unlogged: Delivery[] = [];

  constructor(runtime: Runtime) {
    super();
    this.#runtime = runtime;
  }

  /** A fresh context has heard nothing: it has just begun, or has been compacted. */
  of(request: HookRequest, isFresh = false, movedTo?: string): Context {
    const { session, subagent, cwd, transcript } = request;
    const key = `${session} ${subagent}`;
    const known = this.#live.get(key);
    const last = known ?? this.#live.get(`${session} `);
    // A transcript moves with its session, and a hook may show that before the record of the move has been read.
    const hasMoved = transcript && last?.transcript && transcript !== last.transcript && !subagent;
    const folder = hasMoved
      ? cwd
      : (last?.folder ?? movedTo ?? (this.#runtime.store.sessions.folderOf(session) || cwd));
    const context = (isFresh ? undefined : known) ?? this.#restore(session, subagent, folder, isFresh);
    if (last && 'how' in request && request.how === 'inherited')
      Object.assign(context, { lessons: new Set(last.lessons), remarks: new Set(last.remarks) });
    this.#live.set(key, Object.assign(context, { folder, transcript: transcript ?? last?.transcript }));
    return context;
  }

  #restore(session: string, subagent: string, folder: string, isFresh: boolean): Context {
    const logged = isFresh ? [] : [...this.#runtime.store.deliveries.toSession(session), ...this.#unlogged];
    const own = logged.filter((delivery) => delivery.session === session && delivery.subagent === subagent);
    const lastFresh = own.findLastIndex(({ fresh }) => fresh);
    const held = own.slice(Math.max(0, lastFresh));
    // A session whose start we missed is taken to have begun as long ago as a live one can have been silent.
    const startedAt = isFresh
      ? isoNow(this.#runtime)
      : (held[0]?.at ?? new Date(quietSince(this.#runtime)).toISOString());
    return {
      session,
      subagent,
      folder,
      startedAt,
      lessons: new Set(held.flatMap(({ lessons }) => lessons)),
      remarks: new Set(held.flatMap(({ remarks }) => remarks)),
      tallies: new Map(),
      toldAtCall: new Map(),
    };
  }

  /** Takes note of a message at once, and logs it after the hook has been answered. */
  told(
    context: Context,
    message: Message,
    { hook, moment, callId }: HookRequest,
    how: Pick<Delivery, 'fresh' | 'milliseconds'>,
  ): void {
    const { lessons, remarks, text } = message;
    for (const id of lessons) {
      context.lessons.add(id);
      context.toldAtCall.set(id, context.tallies.get(CALLS) ?? 0);
    }
    for (const name of remarks) context.remarks.add(name);
    const { session, subagent } = context;
    const waiting = this.#unlogged.push({
      at: isoNow(this.#runtime),
      session,
      subagent,
      hook,
      moment,
      callId,
      lessons,
      remarks,
      tokens: tokensIn(text),
      ...how,
    });
    if (waiting === 1) setImmediate(() => this.flush());
  }

  end(session: string): void {
    for (const [key, context] of this.#live) if (context.session === session) this.#live.delete(key);
  }

  flush(): void {
    const { store, faults } = this.#runtime;
    const deliveries = this.#unlogged.splice(0);
    if (deliveries.length === 0) return;
    try {
      store.transaction(() => {
        for (const delivery of deliveries) store.deliveries.add(delivery);
        // A dormant lesson wakes when it matches a prompt.
        const matched = deliveries.flatMap(({ moment, lessons }) => (moment === 'prompt' ? lessons : []));
        for (const id of matched) if (store.lessons.placeOf(id)?.status === 'dormant') noteLesson(store, id);
      });
      faults.clear('deliveries');
      this.emit('logged');
    } catch (error) {
      faults.report('deliveries', `Cannot log what hooks delivered: ${messageOf(error)}`);
    }
  }
}
