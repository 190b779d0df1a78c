import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { numberText } from './words.ts';

/** A list that shows its first few items until more are asked for. */
export function Abridged({ kind, shown = 5, children }: { kind: string; shown?: number; children: VNode[] }): VNode {
  const [isOpen, setOpen] = useState(false);
  const hidden = children.length - shown;
  return (
    <>
      <ul class={kind}>{isOpen || hidden < 2 ? children : children.slice(0, shown)}</ul>
      {hidden >= 2 && (
        <button type="button" class="more" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
          {isOpen ? 'Show fewer' : `Show ${numberText(hidden)} more`}
        </button>
      )}
    </>
  );
}
