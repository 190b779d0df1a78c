import QuickLRU from 'quick-lru';
import type { SinceEdit } from '../../guard/judge.ts';
import { Consents } from './consent.ts';

const MAX_SESSIONS = 500;

/** What guards must know of a live session and cannot wait to read in its transcript. Its subagents share it. */
export interface GuardState {
  /** The start of the message that opened this turn. */
  prompt: string;
  /** The shell calls that have finished since the last edit. Undefined until an edit is seen. */
  sinceEdit?: SinceEdit;
  /** How often each call has been denied, by its digest. */
  denials: Map<string, number>;
  /** The lessons whose guards stopped a call in this turn, and in the one before. */
  stoppers: Set<number>;
  earlierStoppers: Set<number>;
  consents: Consents;
}

/** Working memory. It is lost in a restart, after which a step is not demanded before the next edit. */
export class GuardStates {
  readonly #live = new QuickLRU<string, GuardState>({ maxSize: MAX_SESSIONS });

  of(session: string): GuardState {
    const state = this.#live.get(session) ?? {
      prompt: '',
      denials: new Map(),
      stoppers: new Set(),
      earlierStoppers: new Set(),
      consents: new Consents(),
    };
    this.#live.set(session, state);
    return state;
  }

  end(session: string): void {
    this.#live.delete(session);
  }
}
