import { messageOf } from '../../core/errors.ts';
import { refresh } from '../client/changes.ts';
import { Cell } from './cell.ts';

export interface Notice {
  text: string;
  isError?: boolean;
  undo?: () => Promise<unknown>;
}

/** What came of the reader's last action. */
export const notice = new Cell<Notice | undefined>(undefined);

export function showFailure(error: unknown): false {
  notice.value = { text: messageOf(error), isError: true };
  return false;
}

/** Makes a change, says what came of it, and has every view catch up. Resolves to whether it worked. */
export async function act(change: () => Promise<Notice>): Promise<boolean> {
  // While this change is on its way, the offer to undo the one before would be taken for an offer to undo this.
  notice.value = undefined;
  try {
    notice.value = await change();
    return true;
  } catch (error) {
    return showFailure(error);
  } finally {
    refresh();
  }
}

export function undoLast(): void {
  const undo = notice.value?.undo;
  if (undo) void act(() => undo().then(() => ({ text: 'Undone.' })));
}
