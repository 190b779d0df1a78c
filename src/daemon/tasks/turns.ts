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
