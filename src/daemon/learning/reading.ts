import { exclusionsOf, type Runtime } from '../runtime.ts';
import { sourcesOf } from '../sources.ts';
import { allEnded } from '../tasks/turns.ts';
import type { Backlog } from './backlog.ts';
import { ingest } from './ingest.ts';
import { learningTasks } from './tasks.ts';
import type { FileRead } from './worker/read.ts';

/** A backfill stops after this much to fold what it has learned, and to let the user's own changes in. */
const ROUND_BYTES = 256 * 1024 * 1024;
/** A hook may have to wait while a batch is stored, and a live session's lines for all that was read before them. */
const BESIDE_HOOKS = { batchBytes: 768 * 1024, aheadBytes: 0 };
/** Fewer commits are faster. Reading waits for learning only so that the write-ahead log can start over. */
const IN_COMMAND = { batchBytes: 8 * 1024 * 1024, aheadBytes: 48 * 1024 * 1024 };

const paceOf = ({ servingSince }: Runtime): typeof IN_COMMAND =>
  servingSince === undefined ? IN_COMMAND : BESIDE_HOOKS;

interface Batch {
  reads: FileRead[];
  /** It holds new lines of a live session. */
  isUrgent: boolean;
}

const NOTHING: Batch = { reads: [], isUrgent: false };

async function readBatch(runtime: Runtime, backlog: Backlog, inHand: FileRead[]): Promise<Batch> {
  const { home, tasks, now } = runtime;
  const { paths, fresh } = backlog.take(new Set(inHand.map(({ path }) => path)));
  if (paths.length === 0) return NOTHING;
  const exclusions = exclusionsOf(runtime);
  const maxBytes = paceOf(runtime).batchBytes;
  const reads = await tasks.run(learningTasks.read, {
    projects: home.projects,
    sources: sourcesOf(runtime),
    paths,
    maxBytes,
    exclusions,
    now: now(),
  });

  const unread = new Set(fresh);
  const live = reads.filter(({ path }) => unread.delete(path));
  for (const path of unread) backlog.addFresh(path);
  return {
    reads,
    isUrgent: live.some((read) => 'tail' in read && read.tail.bytesRead > 0 && !read.tail.hasMore),
  };
}

function keep(runtime: Runtime, backlog: Backlog, reads: FileRead[]): void {
  // What cannot be stored is still owed.
  for (const { path } of reads) backlog.add(path);
  const again = new Set(ingest(runtime, reads));
  for (const read of reads) backlog.settle(read.path, 'tail' in read ? read.tail.bytesRead : 0, !again.has(read.path));
  for (const path of again) backlog.add(path);
}

interface Round {
  /** Learns from what was just stored. Earlier calls may still be running. */
  learn: () => Promise<unknown>;
  /** Called when all that is stored has been learned from. */
  caughtUp: () => Promise<void>;
  shouldYield: () => boolean;
}

/**
 * Reads a round's worth of the backlog, and reads on while what is stored is learned from.
 * The round ends early when `shouldYield` says so, or when a live session's lines are waiting to become lessons.
 */
export async function readRound(
  runtime: Runtime,
  backlog: Backlog,
  { learn, caughtUp, shouldYield }: Round,
): Promise<void> {
  const until = backlog.bytesRead + ROUND_BYTES;
  let batch = await readBatch(runtime, backlog, []);
  let isLast = false;
  let learning = Promise.resolve();
  let learnedBytes = backlog.bytesRead;

  async function learnFrom({ reads }: Batch): Promise<void> {
    if (reads.length === 0) return;
    keep(runtime, backlog, reads);
    learning = allEnded([learning, learn()]);
    // Its failure is met where it is awaited.
    learning.catch(() => undefined);
    if (backlog.bytesRead - learnedBytes < paceOf(runtime).aheadBytes) return;
    await learning;
    await caughtUp();
    learnedBytes = backlog.bytesRead;
  }

  try {
    // A batch is empty when all that is left is the rest of a file that was in hand.
    while (!isLast && (batch.reads.length > 0 || !backlog.isEmpty)) {
      isLast = batch.isUrgent || backlog.bytesRead >= until || shouldYield();
      [batch] = await Promise.all([isLast ? NOTHING : readBatch(runtime, backlog, batch.reads), learnFrom(batch)]);
    }
  } finally {
    await learning;
  }
}
