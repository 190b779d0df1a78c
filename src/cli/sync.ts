import { setTimeout as sleep } from 'node:timers/promises';
import type { DaemonStatus } from '../core/api/daemon.ts';
import type { Api } from '../core/api/index.ts';
import type { Invocation } from './command.ts';
import { print } from './terminal.ts';
import { stalenessLines } from './views/health.ts';

const POLL_MS = 80;
const READING_SHARE = 70;
const STEPS = 100;
const INTERRUPTED = 130;

/** The bar takes Ctrl-C for itself, and would exit with 0. */
function markInterrupted(): void {
  process.exitCode = INTERRUPTED;
}

async function showProgress(api: Api, isDone: () => boolean): Promise<void> {
  const { progress } = await import('@clack/prompts');
  const { bytesRead: before } = await api('GET /v1/progress', {});
  const bar = progress({
    max: STEPS,
    size: 30,
    output: process.stderr,
    withGuide: false,
    cancelMessage: 'Stopped. What was read so far is kept.',
  });
  let [shown, mostSessions] = [0, 1];
  process.once('exit', markInterrupted);
  bar.start('Looking for transcripts');
  try {
    while (!isDone()) {
      const { bytesRead, bytesLeft, sessionsLeft } = await api('GET /v1/progress', {});
      const read = bytesRead - before;
      mostSessions = Math.max(mostSessions, sessionsLeft);
      const learned = bytesLeft === 0 && read > 0 ? 1 - sessionsLeft / mostSessions : 0;
      const reached = Math.max(
        shown,
        (READING_SHARE * read) / (read + bytesLeft || 1) + (STEPS - READING_SHARE) * learned,
      );
      const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);
      bar.advance(
        reached - shown,
        bytesLeft > 0 ? `Reading ${megabytes(read)} of ${megabytes(read + bytesLeft)} MB` : 'Learning',
      );
      shown = reached;
      await sleep(POLL_MS);
    }
  } finally {
    bar.clear();
    process.off('exit', markInterrupted);
  }
}

/** Learns from everything on disk, behind a progress bar when a person is watching. */
export async function sync({ api, options }: Invocation): Promise<DaemonStatus> {
  let isDone = false;
  const syncing = api('POST /v1/sync', {}).finally(() => {
    isDone = true;
  });
  // The bar takes over the keyboard, which a pager at the end of a pipe needs for itself.
  const isWatched = process.stdout.isTTY && process.stderr.isTTY && !options.json && process.env.TERM !== 'dumb';
  // If the bar fails, so does the sync, with the better message.
  const [status] = await Promise.all([
    syncing,
    isWatched ? showProgress(api, () => isDone).catch(() => undefined) : undefined,
  ]);
  return status;
}

/** Tells a person how old an answer is. A pipe is told only when the answer is empty. */
export async function noteStaleness({ api, options }: Invocation, isEmpty: boolean): Promise<void> {
  if (!options.json && (isEmpty || process.stdout.isTTY)) print(...stalenessLines(await api('GET /v1/status', {})));
}
