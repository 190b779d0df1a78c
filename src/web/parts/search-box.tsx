import type { VNode } from 'preact';
import { useLayoutEffect, useState } from 'preact/hooks';
import { filterBy } from '../state/place.ts';

const PAUSE_MS = 180;
const LEAVING_KEYS = ['Enter', 'Escape'];

/** Searches whenever the typing pauses. */
export function SearchBox({ query, label }: { query: string; label: string }): VNode {
  const [typed, setTyped] = useState<string>();

  function search(): void {
    if (typed !== undefined) filterBy({ q: typed });
    setTyped(undefined);
  }

  useLayoutEffect(() => {
    const timer = typed === undefined ? undefined : setTimeout(search, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);

  return (
    <input
      type="search"
      aria-label={label}
      aria-keyshortcuts="/"
      placeholder="Search by a question, a path, an error or #id"
      value={typed ?? query}
      onInput={({ currentTarget }) => setTyped(currentTarget.value)}
      onBlur={search}
      onKeyDown={({ key, isComposing, currentTarget }) => {
        if (LEAVING_KEYS.includes(key) && !isComposing) currentTarget.blur();
      }}
    />
  );
}
