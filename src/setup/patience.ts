import { setTimeout as sleep } from 'node:timers/promises';

const POLL_MS = 50;

/** What `look` finds first. Undefined if it finds nothing in time. */
export async function within<Found>(
  seconds: number,
  look: () => Found | undefined | false | Promise<Found | undefined | false>,
): Promise<Found | undefined> {
  for (const deadline = performance.now() + seconds * 1000; performance.now() < deadline; await sleep(POLL_MS)) {
    const found = await look();
    if (found) return found;
  }
  return undefined;
}
