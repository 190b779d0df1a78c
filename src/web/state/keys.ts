import { useLayoutEffect, useRef } from 'preact/hooks';

type Bindings = Record<string, (() => void) | undefined>;

/** Holding down any other key would decide one lesson after another, unread. */
const REPEATING = ['j', 'k'];

function isForThePage({ target, ctrlKey, metaKey, altKey, repeat, key }: KeyboardEvent): boolean {
  const isTaken = target instanceof Element && target.closest('input, textarea, select, dialog') !== null;
  return !isTaken && !ctrlKey && !metaKey && !altKey && (!repeat || REPEATING.includes(key));
}

/** Single keys, by `KeyboardEvent.key`, for as long as the component is shown. */
export function useKeys(bindings: Bindings): void {
  const latest = useRef(bindings);
  latest.current = bindings;
  useLayoutEffect(() => {
    function onKey(event: KeyboardEvent): void {
      const action = latest.current[event.key];
      if (!action || !isForThePage(event)) return;
      event.preventDefault();
      action();
    }
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, []);
}
