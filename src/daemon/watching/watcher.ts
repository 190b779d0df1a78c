import { messageOf } from '../../core/errors.ts';
import { statOf } from '../../home/files.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { type Survey, survey } from '../learning/scan.ts';
import { plainName, rootsOf, type Spot, sourcesOf, spotOf, transcriptAt } from '../sources.ts';
import { Watches } from './watches.ts';

const TICK_MS = 1000;
const MINUTE_MS = 60_000;
/** Both are spaced out by what they cost, so that each takes this small a part of the time. */
const SPACING = { scan: 500, glance: 1000 };
/** `most` is the time after which `doctor` takes an unread transcript for a fault. */
const PAUSE_MS = { least: 2000, most: 3 * MINUTE_MS, unwatched: 5000 };

const pauseAfter = ({ milliseconds }: Survey, spacing: number): number =>
  Math.min(PAUSE_MS.most, Math.max(PAUSE_MS.least, milliseconds * spacing));

/** By the wall clock, which unlike a timer goes on while the machine sleeps. */
const hasPassed = (ms: number, since: number): boolean => Math.abs(Date.now() - since) >= ms;

/**
 * Follows the sources, which may come and go, until the returned function is called. Folders in which something
 * happened lately, or a hook says that it is about to, are watched. A glance at the folders' own times finds a new
 * session in any other, and a scan finds all the rest.
 */
export function startWatching(engine: LearningEngine): () => void {
  const { learner, faults } = engine;
  let sources = sourcesOf(engine);
  let lastState = '';
  let isWatchBroken = false;
  let isScanning = false;
  let [scannedAt, tidiedAt, scanMs] = [0, 0, PAUSE_MS.least];
  let [glancedAt, glanceMs] = [Date.now(), PAUSE_MS.least];

  const watches = new Watches({
    onChange({ source, steps }) {
      const spot = { source, steps: steps.map(plainName) };
      if (transcriptAt(spot)) learner.noticeAt(spot);
      else watches.offer([{ spot, activeAt: Date.now() }]);
    },
    onWatching: (spot) => void learner.lookInto(spot).then(({ folders }) => watches.offer(folders), ignore),
    onError(error) {
      isWatchBroken = true;
      faults.report('watcher', `Watching failed, so transcripts are polled instead: ${messageOf(error)}`);
    },
  });

  function onScanned(found: Survey): void {
    scanMs = pauseAfter(found, SPACING.scan);
    watches.prune(({ source }) => sources.some(({ folder }) => folder === source.folder));
    watches.offer(found.folders);
  }

  /** The transcript's folder may not have been made yet, so those above it are watched too. */
  function onExpected(transcript: string): void {
    const spot = spotOf(sources, transcript);
    const above = spot?.steps.map((_, depth): Spot => ({ ...spot, steps: spot.steps.slice(0, depth) })) ?? [];
    watches.offer(above.map((each) => ({ spot: each, activeAt: Date.now() })));
  }

  async function glance(): Promise<void> {
    // A file's time may lag a little behind the clock.
    const since = glancedAt - TICK_MS;
    glancedAt = Date.now();
    const found = await survey(engine, rootsOf(sources), 0);
    glanceMs = pauseAfter(found, SPACING.glance);
    watches.offer(found.folders.filter(({ activeAt }) => activeAt >= since));
  }

  function tick(): void {
    if (watches.isFull && hasPassed(glanceMs, glancedAt)) glance().catch(ignore);
    if (isScanning) return;
    sources = sourcesOf(engine);
    const state = sources.map(({ folder }) => `${folder} ${statOf(folder)?.ino}`).join();
    if (state === lastState && !hasPassed(isWatchBroken ? PAUSE_MS.unwatched : scanMs, scannedAt)) return;
    const tidies = hasPassed(MINUTE_MS, tidiedAt);
    [lastState, scannedAt, isScanning] = [state, Date.now(), true];
    if (tidies) tidiedAt = scannedAt;
    void (tidies ? learner.rescan() : learner.look()).catch(ignore).then(() => (isScanning = false));
  }

  learner.on('scanned', onScanned).on('expected', onExpected);
  // A nudge is what completes the sessions that have fallen quiet.
  const timers = [setInterval(tick, TICK_MS), setInterval(() => learner.nudge(), MINUTE_MS)];
  tick();
  return () => {
    timers.forEach(clearInterval);
    learner.off('scanned', onScanned).off('expected', onExpected);
    watches.close();
  };
}

/** A failure of learning is already among the faults. */
function ignore(): void {}
