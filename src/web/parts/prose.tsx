import type { VNode } from 'preact';
import { plain } from '../../core/text.ts';

/** A flag that is broken at its hyphens reads as another flag. */
const MAX_UNBROKEN = 20;

/** Stored text. What stands in backticks is set as code; nothing else in it is ever read as markup. */
export function StoredText({ text }: { text: string }): VNode {
  const pieces = plain(text).split(/`([^`]+)`/);
  return (
    <>
      {pieces.map((piece, index) =>
        index % 2 === 1 ? <code class={piece.length <= MAX_UNBROKEN ? 'unbroken' : ''}>{piece}</code> : piece,
      )}
    </>
  );
}
