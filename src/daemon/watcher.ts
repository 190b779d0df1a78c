import { relative } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import { messageOf } from '../core/errors.ts';
import { statOf } from '../home/files.ts';
import type { Engine } from './engine.ts';
import { noticePath } from './notice.ts';
import { holdsNoTranscripts, MAX_DEPTH } from './scan.ts';

const TICK_MS = 1000;
const RESCAN_MS = 60_000;
const RESCAN_UNWATCHED_MS = 5000;

/** Follows the projects folder, which may not exist yet, until the returned function is called. */
export function startWatching(engine: Engine): () => Promise<void> {
  const { home, learner, faults } = engine;
  let watched: { watcher: FSWatcher; inode: number } | undefined;
  let isWatchBroken = false;
  let rescannedAt = 0;
  let rescanning: Promise<void> | undefined;

  function rescan(): void {
    rescannedAt = Date.now();
    rescanning ??= learner
      .rescan()
      .catch(() => undefined)
      .finally(() => {
        rescanning = undefined;
      });
  }

  function watchProjects(): FSWatcher {
    const ignored = (path: string): boolean => holdsNoTranscripts(relative(home.projects, path).split('/'));
    return watch(home.projects, { ignoreInitial: true, depth: MAX_DEPTH, ignored, atomic: false })
      .on('add', (path) => noticePath(engine, path))
      .on('change', (path) => noticePath(engine, path))
      .on('ready', () => {
        rescannedAt = 0;
      })
      .on('error', (error) => {
        isWatchBroken = true;
        faults.report('watcher', `Watching failed, so transcripts are polled instead: ${messageOf(error)}`);
      });
  }

  function tick(): void {
    const inode = statOf(home.projects)?.ino;
    if (inode !== watched?.inode) {
      void watched?.watcher.close();
      watched = inode === undefined ? undefined : { watcher: watchProjects(), inode };
      rescannedAt = 0;
    }
    // By the wall clock, which unlike a timer goes on while the machine sleeps.
    if (!rescanning && Math.abs(Date.now() - rescannedAt) >= (isWatchBroken ? RESCAN_UNWATCHED_MS : RESCAN_MS))
      rescan();
  }

  const timer = setInterval(tick, TICK_MS);
  tick();
  return async () => {
    clearInterval(timer);
    await watched?.watcher.close();
  };
}
