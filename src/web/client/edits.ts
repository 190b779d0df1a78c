import type { Input } from '../../core/api/index.ts';
import type { Mode } from '../../core/check.ts';
import { act, type Notice } from '../state/notice.ts';
import { api } from './api.ts';

/** Takes back the change that a reply names, and no later one. A reply that names none leaves nothing to undo. */
export const undoOf = (id: number, { change }: { change?: number }): Notice['undo'] =>
  change === undefined ? undefined : () => api('POST /v1/lessons/:id/undo', { id, change });

/** Edits lessons in turn, and offers to take the edits back. `text` tells the reader what was done. */
export function editLessons(
  text: string,
  edits: Input<'PATCH /v1/lessons/:id'>[],
  onUndone?: () => void,
): Promise<boolean> {
  const undos: Notice['undo'][] = [];
  async function undo(): Promise<void> {
    for (const each of undos.toReversed()) await each?.();
    onUndone?.();
  }
  return act(async () => {
    for (const edit of edits) {
      const lesson = await api('PATCH /v1/lessons/:id', edit);
      undos.push(undoOf(lesson.id, lesson));
    }
    return { text, undo };
  });
}

export function editGuard(text: string, id: number, edit: { mode?: Mode; check?: string }): Promise<boolean> {
  return act(async () => ({ text, undo: undoOf(id, await api('PATCH /v1/guards/:id', { id, ...edit })) }));
}
