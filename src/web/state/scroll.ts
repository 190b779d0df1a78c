import { useLayoutEffect, useRef } from 'preact/hooks';

/** Tells the steps of the browser's history apart, two with one address too. */
function currentStep(): number {
  if (history.state === null) history.replaceState(Math.random(), '');
  return history.state;
}

/** The browser would scroll back at once, before the view has its content again. */
history.scrollRestoration = 'manual';
const scrollOfStep = new Map<number, number>();
let step = currentStep();

/** Call it after each move in the browser's history, while the page that was left still shows. */
export function noteStep(): void {
  scrollOfStep.set(step, scrollY);
  step = currentStep();
}

/** Scrolls as far as the content allows, and again as that grows, until it is there or the reader takes over. */
function scrollBackTo(top: number): () => void {
  const done = new AbortController();
  const growth = new ResizeObserver(() => {
    scrollTo({ top });
    if (scrollY >= top - 1) done.abort();
  });
  growth.observe(document.body);
  done.signal.addEventListener('abort', () => growth.disconnect());
  for (const type of ['wheel', 'pointerdown', 'keydown'])
    addEventListener(type, () => done.abort(), { signal: done.signal });
  return () => done.abort();
}

/** Back and Forward return to where the reader had scrolled. A new step starts at the top, if it shows another `list`. */
export function useScrollMemory(list: string): void {
  const shown = useRef(list);
  const isAnotherList = shown.current !== list;
  shown.current = list;
  useLayoutEffect(() => {
    const top = scrollOfStep.get(step);
    if (top === undefined && isAnotherList) scrollTo({ top: 0 });
    return top === undefined ? undefined : scrollBackTo(top);
  }, [step]);
}
