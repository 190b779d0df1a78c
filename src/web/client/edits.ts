import type { Input } from '../../core/api/index.ts';
import { act } from '../state/notice.ts';
import { api } from './api.ts';

/** Edits lessons in turn, and offers to take the edits back. `text` tells the reader what was done. */
export function editLessons(
  text: string,
  edits: Input<'PATCH /v1/lessons/:id'>[],
  onUndone?: () => void,
): Promise<boolean> {
  async function undo(): Promise<void> {
    for (const { id } of edits.toReversed()) await api('POST /v1/lessons/:id/undo', { id });
    onUndone?.();
  }
  return act(async () => {
    for (const edit of edits) await api('PATCH /v1/lessons/:id', edit);
    return { text, undo };
  });
}
