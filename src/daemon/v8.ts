// V8 is tuned for servers that stay busy. We work in short bursts, and are idle for most of the day.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const CHECK_MS = 5000;
const GROWTH_BYTES = 6 * 1024 * 1024;
/** Busier than this share of the time, somebody may be waiting for us. */
const IDLE_UTILISATION = 0.005;
/** V8 shrinks its young generation only at a collection that follows a quiet spell since the one before. */
const COLLECTIONS = 3;

export function tuneForBursts(): void {
  // A burst is over before the optimising compiler has paid for the third of the processor time that it takes.
  setFlagsFromString('--no-opt');
  // By default the heap may grow to four times what is in use before it is collected.
  setFlagsFromString('--heap-growing-percent=30');
}

/**
 * For work that uses nearly every pattern twice, so that V8 would compile each for its interpreter and then again.
 * `--no-regexp-tier-up` seems to say the same, but crashes a process in which a pattern has already run.
 */
export const compilePatternsOnce = (): void => setFlagsFromString('--regexp-tier-up-ticks=0');

function collectGarbage(): void {
  setFlagsFromString('--expose-gc');
  setFlagsFromString('--compact-on-every-full-gc');
  runInNewContext('gc()');
  setFlagsFromString('--no-compact-on-every-full-gc');
}

/** V8 keeps the heap that a burst of work made it grow, for as long as nothing else happens. This gives it back. */
export function shrinkWhenIdle(): () => void {
  const heapBytes = (): number => getHeapStatistics().total_physical_size;
  let settledBytes = 0;
  let collectionsLeft = 0;
  let mark = performance.eventLoopUtilization();

  const timer = setInterval(() => {
    const isIdle = performance.eventLoopUtilization(mark).utilization < IDLE_UTILISATION;
    if (heapBytes() >= settledBytes + GROWTH_BYTES) collectionsLeft = COLLECTIONS;
    if (isIdle && collectionsLeft > 0) {
      collectGarbage();
      collectionsLeft -= 1;
      settledBytes = heapBytes();
    }
    mark = performance.eventLoopUtilization();
  }, CHECK_MS);
  return () => clearInterval(timer);
}
