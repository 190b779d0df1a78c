// V8 is tuned for servers that stay busy. We work in short bursts, and are idle for most of the day.
import { getHeapStatistics, setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

const CHECK_MS = 5000;
const GROWTH_BYTES = 6 * 1024 * 1024;
/** With more processor time than this between two checks, somebody may be waiting for us. */
const IDLE_MICROSECONDS = 50_000;
/** V8 shrinks its young generation only at a collection that follows a quiet spell since the one before. */
const COLLECTIONS = 3;

/**
 * For the daemon's environment, since no call from Node can set it. Left alone, glibc raises this threshold to the largest
 * block that was ever freed, and keeps whatever lies below it: a little more with every worker that ends.
 */
export const MALLOC_TUNING = { MALLOC_MMAP_THRESHOLD_: '65536' };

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
  let mark = process.cpuUsage();

  const timer = setInterval(() => {
    const { user, system } = process.cpuUsage(mark);
    const isIdle = user + system < IDLE_MICROSECONDS;
    if (heapBytes() >= settledBytes + GROWTH_BYTES) collectionsLeft = COLLECTIONS;
    if (isIdle && collectionsLeft > 0) {
      collectGarbage();
      collectionsLeft -= 1;
      settledBytes = heapBytes();
    }
    mark = process.cpuUsage();
  }, CHECK_MS);
  return () => clearInterval(timer);
}
