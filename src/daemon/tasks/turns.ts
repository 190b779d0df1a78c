import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Store } from '../../store/store.ts';

const ROWS_PER_TURN = 50;

/** Stores a task's results in short transactions, between which hooks are answered. */
export async function inTurns<Item>(
  store: Store,
  items: Item[],
  write: (item: Item) => void,
  perTurn = ROWS_PER_TURN,
): Promise<void> {
  for (let start = 0; start < items.length; start += perTurn) {
    if (start > 0) await nextTurn();
    store.transaction(() => items.slice(start, start + perTurn).forEach(write));
  }
}

/** Like `Promise.all`, but it fails only once nothing is running any more. */
export async function allEnded(running: Promise<unknown>[]): Promise<void> {
  await Promise.allSettled(running);
  await Promise.all(running);
}

/** Works on the items in order, so many at a time. After a failure it begins no more. */
export async function inLanes<Item>(lanes: number, items: Item[], work: (item: Item) => Promise<void>): Promise<void> {
  // The lanes share one generator, which the first of them to throw closes.
  const waiting = (function* () {
    yield* items;
  })();
  async function lane(): Promise<void> {
    for (const item of waiting) await work(item);
  }
  await allEnded(Array.from({ length: lanes }, lane));
}
