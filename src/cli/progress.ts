import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../core/api/index.ts';

const UPGRADING = 'Learning your history again, for this version';
const POLL_MS = 80;
const READING_SHARE = 0.7;
const STEPS = 100;
const INTERRUPTED = 130;

/** The bar takes Ctrl-C for itself, and would exit with 0. */
function markInterrupted(): void {
  process.exitCode = INTERRUPTED;
}

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);

/** Shows a bar for how far learning has got. With `onlyUpgrade`, none unless an upgrade is under way. */
export async function showProgress(api: Api, isDone: () => boolean, onlyUpgrade: boolean): Promise<void> {
  const first = await api('GET /v1/progress', {});
  if (onlyUpgrade && first.upgrade === undefined) return;
  const { progress } = await import('@clack/prompts');
  const bar = progress({
    max: STEPS,
    size: 30,
    output: process.stderr,
    withGuide: false,
    cancelMessage: 'Stopped. What was read so far is kept.',
  });
  let [shown, mostSessions] = [0, 1];
  function advance(share: number, words: string): void {
    bar.advance(Math.max(0, share * STEPS - shown), words);
    shown = Math.max(shown, share * STEPS);
  }

  process.once('exit', markInterrupted);
  bar.start(first.upgrade === undefined ? 'Looking for transcripts' : UPGRADING);
  try {
    while (!isDone()) {
      const { bytesRead, bytesLeft, sessionsLeft, upgrade } = await api('GET /v1/progress', {});
      const read = bytesRead - first.bytesRead;
      mostSessions = Math.max(mostSessions, sessionsLeft);
      const learned = bytesLeft === 0 && read > 0 ? 1 - sessionsLeft / mostSessions : 0;
      if (upgrade !== undefined) advance(upgrade, UPGRADING);
      else
        advance(
          (READING_SHARE * read) / (read + bytesLeft || 1) + (1 - READING_SHARE) * learned,
          bytesLeft > 0 ? `Reading ${megabytes(read)} of ${megabytes(read + bytesLeft)} MB` : 'Learning',
        );
      await sleep(POLL_MS);
    }
  } finally {
    bar.clear();
    process.off('exit', markInterrupted);
  }
}
