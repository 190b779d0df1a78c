import type { VNode } from 'preact';
import { useEffect } from 'preact/hooks';
import { Button } from '../parts/button.tsx';
import { StoredText } from '../parts/prose.tsx';
import { useCell } from '../state/cell.ts';
import { notice, undoLast } from '../state/notice.ts';

const SHOWN_MS = 15_000;

export function Toast(): VNode {
  const shown = useCell(notice);
  const dismiss = (): undefined => (notice.value = undefined);
  useEffect(() => {
    const timer = shown && !shown.isError ? setTimeout(dismiss, SHOWN_MS) : undefined;
    return () => clearTimeout(timer);
  }, [shown]);

  return (
    <div role="status">
      {shown && (
        <div class={`toast ${shown.isError ? 'bad' : ''}`}>
          <p>
            <StoredText text={shown.text} />
          </p>
          {shown.undo && <Button label="Undo" shortcut="u" onPress={undoLast} />}
          <button type="button" class="close" aria-label="Dismiss" onClick={dismiss}>
            ×
          </button>
        </div>
      )}
    </div>
  );
}
