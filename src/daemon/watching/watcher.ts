import { messageOf } from '../../core/errors.ts';
import { statOf } from '../../home/files.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { type Listener, watchProjects } from './folders.ts';

const TICK_MS = 1000;
const MINUTE_MS = 60_000;
/** Rescans of a large history are spaced out, so that they take about a thousandth of the time. */
const RESCAN_SPACING = 1000;
const LONGEST_RESCAN_MS = 5 * MINUTE_MS;
const RESCAN_UNWATCHED_MS = 5000;

/** Follows the projects folder, which may not exist yet, until the returned function is called. */
export function startWatching({ home, learner, faults }: LearningEngine): () => Promise<void> {
  let watched: { stop: () => Promise<void>; inode: number } | undefined;
  let isWatchBroken = false;
  let rescannedAt = 0;
  let rescanMs = MINUTE_MS;
  let isRescanning = false;

  function rescanIfDue(): void {
    // By the wall clock, which unlike a timer goes on while the machine sleeps.
    const isDue = Math.abs(Date.now() - rescannedAt) >= (isWatchBroken ? RESCAN_UNWATCHED_MS : rescanMs);
    if (!isDue || isRescanning) return;
    [rescannedAt, isRescanning] = [Date.now(), true];
    const began = performance.now();
    // A failure is already among the faults.
    void learner
      .rescan()
      .catch(() => undefined)
      .then(() => {
        isRescanning = false;
        rescanMs = Math.min(LONGEST_RESCAN_MS, Math.max(MINUTE_MS, (performance.now() - began) * RESCAN_SPACING));
      });
  }

  const listener: Listener = {
    onFile: (path) => learner.notice(path),
    onWatching() {
      rescannedAt = 0;
      rescanIfDue();
    },
    onError(error) {
      isWatchBroken = true;
      faults.report('watcher', `Watching failed, so transcripts are polled instead: ${messageOf(error)}`);
    },
  };

  function tick(): void {
    const inode = statOf(home.projects)?.ino;
    if (inode !== watched?.inode) {
      void watched?.stop();
      watched = inode === undefined ? undefined : { stop: watchProjects(home.projects, listener), inode };
      rescannedAt = 0;
    }
    rescanIfDue();
  }

  // A nudge is what completes the sessions that have fallen quiet.
  const timers = [setInterval(tick, TICK_MS), setInterval(() => learner.nudge(), MINUTE_MS)];
  tick();
  return async () => {
    timers.forEach(clearInterval);
    await watched?.stop();
  };
}
