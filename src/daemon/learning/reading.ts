import type { Runtime } from '../runtime.ts';
import type { Backlog } from './backlog.ts';
import { ingest } from './ingest.ts';
import { learningTasks } from './tasks.ts';
import type { Reading } from './worker/read.ts';

/** A backfill stops after this much to fold what it has learned, and to let the user's own changes in. */
const ROUND_BYTES = 256 * 1024 * 1024;
/** A hook may have to wait while a batch is stored. With no hooks to answer, fewer commits are faster. */
const BATCH_BYTES = { besideHooks: 768 * 1024, inCommand: 8 * 1024 * 1024 };

interface Batch {
  readings: Reading[];
  /** It holds new lines of a live session. */
  isUrgent: boolean;
}

const NOTHING: Batch = { readings: [], isUrgent: false };

async function readBatch(runtime: Runtime, backlog: Backlog, inHand: Reading[]): Promise<Batch> {
  const { home, tasks, settings, servingSince } = runtime;
  const { paths, fresh } = backlog.take(new Set(inHand.map(({ path }) => path)));
  if (paths.length === 0) return NOTHING;
  const exclusions = { patterns: settings().exclude, userHome: home.user };
  const maxBytes = servingSince === undefined ? BATCH_BYTES.inCommand : BATCH_BYTES.besideHooks;
  const readings = await tasks.run(learningTasks.read, { projects: home.projects, paths, maxBytes, exclusions });

  const unread = new Set(fresh);
  const live = readings.filter(({ path }) => unread.delete(path));
  for (const path of unread) backlog.addFresh(path);
  return {
    readings,
    isUrgent: live.some((reading) => 'tail' in reading && reading.tail.bytesRead > 0 && !reading.tail.hasMore),
  };
}

function keep(runtime: Runtime, backlog: Backlog, readings: Reading[]): void {
  const again = new Set(ingest(runtime, readings));
  for (const reading of readings)
    backlog.settle(reading.path, 'tail' in reading ? reading.tail.bytesRead : 0, !again.has(reading.path));
  for (const path of again) backlog.add(path);
}

/**
 * Reads a round's worth of the backlog. While one batch is stored and `learn`ed from, the next is being read.
 * The round ends early when `shouldYield` says so, or when a live session's lines are waiting to become lessons.
 */
export async function readRound(
  runtime: Runtime,
  backlog: Backlog,
  learn: () => Promise<void>,
  shouldYield: () => boolean,
): Promise<void> {
  const until = backlog.bytesRead + ROUND_BYTES;
  let batch = await readBatch(runtime, backlog, []);
  let isLast = false;

  async function learnFrom({ readings }: Batch): Promise<void> {
    if (readings.length === 0) return;
    keep(runtime, backlog, readings);
    await learn();
  }

  // A batch is empty when all that is left is the rest of a file that was in hand.
  while (!isLast && (batch.readings.length > 0 || !backlog.isEmpty)) {
    isLast = batch.isUrgent || backlog.bytesRead >= until || shouldYield();
    [batch] = await Promise.all([isLast ? NOTHING : readBatch(runtime, backlog, batch.readings), learnFrom(batch)]);
  }
}
