import type { VNode } from 'preact';
import { filterBy, usePlace } from '../state/place.ts';
import { Button } from './button.tsx';
import { numberText } from './words.ts';

export const PAGE_SIZE = 50;

export const useOffset = (): number => Math.max(0, Math.floor(Number(usePlace().params.offset)) || 0);

export function Pager({ shown, hasMore, total }: { shown: number; hasMore: boolean; total?: number }): VNode | null {
  const offset = useOffset();
  if (offset === 0 && !hasMore) return null;

  function turnTo(next: number): void {
    filterBy({ offset: next > 0 ? String(next) : undefined });
    scrollTo({ top: 0 });
  }

  return (
    <nav class="pager" aria-label="Pages">
      <span class="quiet">
        {shown > 0 && `${numberText(offset + 1)}–${numberText(offset + shown)}`}
        {shown > 0 && total !== undefined && ` of ${numberText(total)}`}
      </span>
      {offset > 0 && <Button label="Previous" shortcut="[" onPress={() => turnTo(offset - PAGE_SIZE)} />}
      {hasMore && <Button label="Next" shortcut="]" onPress={() => turnTo(offset + PAGE_SIZE)} />}
    </nav>
  );
}
