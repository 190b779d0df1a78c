import type { ComponentChildren, VNode } from 'preact';
import { useLayoutEffect, useRef } from 'preact/hooks';
import { useKeys } from '../state/keys.ts';
import { filterBy, hrefTo, replacePlace, usePlace } from '../state/place.ts';
import { Button } from './button.tsx';
import { Empty } from './layout.tsx';
import { numberText, StoredText } from './prose.tsx';

/** A line of the list, which opens its subject beside it. */
export function Row({ id, text, children }: { id: string | number; text: string; children: ComponentChildren }): VNode {
  const place = usePlace();
  return (
    <li>
      <a class="row" href={hrefTo(place.view, id)} aria-current={place.id === String(id)}>
        <p class="row-text">
          <StoredText text={text} />
        </p>
        <p class="meta">{children}</p>
      </a>
    </li>
  );
}

/** A list with the chosen item beside it, or in a narrow window in its place. */
export function Split({ children, detail }: { children: ComponentChildren; detail: (id: string) => VNode }): VNode {
  const { view, id } = usePlace();
  const list = useRef<HTMLDivElement>(null);
  const pane = useRef<HTMLElement>(null);
  const rows = (): HTMLAnchorElement[] => [...(list.current?.querySelectorAll<HTMLAnchorElement>('a.row') ?? [])];
  const isChosen = (row: HTMLAnchorElement): boolean => row.ariaCurrent === 'true';

  function step(by: number): void {
    const all = rows();
    const from = all.findIndex(id === undefined ? (row) => row === document.activeElement : isChosen);
    const row = all[from < 0 ? 0 : from + by];
    if (!row) return;
    replacePlace(row.hash);
    row.scrollIntoView({ block: 'nearest' });
  }

  function close(): void {
    const row = rows().find(isChosen);
    replacePlace(hrefTo(view));
    requestAnimationFrame(() => row?.focus());
  }

  useKeys({ j: () => step(1), k: () => step(-1), Escape: id === undefined ? undefined : close });
  // From here Tab leads to the item's own controls, and not through the rest of the list.
  useLayoutEffect(() => pane.current?.focus({ preventScroll: list.current?.offsetParent !== null }), [id]);

  return (
    <div class={`split ${id === undefined ? '' : 'open'}`}>
      <div ref={list} class="split-list">
        {children}
      </div>
      {id !== undefined && (
        <article key={id} ref={pane} class="card detail" tabIndex={-1} aria-label="Details">
          <button type="button" class="close" aria-label="Close details" onClick={close}>
            ×
          </button>
          {detail(id)}
        </article>
      )}
    </div>
  );
}

export const PAGE_SIZE = 50;

export const useOffset = (): number => Math.max(0, Math.floor(Number(usePlace().params.offset)) || 0);

export function Pager({ shown, hasMore, total }: { shown: number; hasMore: boolean; total?: number }): VNode | null {
  const offset = useOffset();
  if (offset === 0 && !hasMore) return null;

  const turnTo = (next: number): void => filterBy({ offset: next > 0 ? String(next) : undefined });

  if (shown === 0) {
    return (
      <Empty title="This page is past the end" text="The list is shorter than that.">
        <Button label="Go to the first page" onPress={() => turnTo(0)} />
      </Empty>
    );
  }
  return (
    <nav class="pager" aria-label="Pages">
      <span class="quiet">
        {`${numberText(offset + 1)}–${numberText(offset + shown)}`}
        {total !== undefined && ` of ${numberText(total)}`}
      </span>
      {offset > 0 && <Button label="Previous" shortcut="[" isRepeatable onPress={() => turnTo(offset - PAGE_SIZE)} />}
      {hasMore && <Button label="Next" shortcut="]" isRepeatable onPress={() => turnTo(offset + PAGE_SIZE)} />}
    </nav>
  );
}
