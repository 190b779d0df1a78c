import { once } from 'node:events';
import type { Stats } from 'node:fs';
import { relative } from 'node:path';
import { type FSWatcher, watch } from 'chokidar';
import PQueue from 'p-queue';
import { DAY_MS } from '../core/time.ts';
import { holdsNoTranscripts, MAX_DEPTH } from './scan.ts';

const RECENT_MS = DAY_MS;

export interface Listener {
  onFile(path: string): void;
  /** A project's folder is watched from now on. What happened in it before was not seen. */
  onWatching(): void;
  onError(error: unknown): void;
}

/**
 * Watches each project folder with a watcher of its own, started one after the other. A single watcher would look at
 * every file at once, which for 20,000 transcripts takes three times the daemon's memory and holds hooks up.
 */
export function watchProjects(projects: string, listener: Listener): () => Promise<void> {
  const watchers = new Map<string, FSWatcher>();
  const starts = new PQueue({ concurrency: 1 }).on('idle', () => listener.onWatching());
  const closed = new AbortController();

  /** An old transcript needs no remembering: once it is appended to it is recent, and is reported as new. */
  function isIgnored(path: string, stats?: Stats): boolean {
    const steps = relative(projects, path).split('/');
    const isOld = stats !== undefined && Date.now() - stats.mtimeMs > RECENT_MS;
    return holdsNoTranscripts(steps) || (steps.length === 2 && isOld);
  }

  async function watchFolder(folder: string): Promise<void> {
    if (watchers.has(folder) || closed.signal.aborted) return;
    const watcher = watch(folder, { ignoreInitial: true, depth: MAX_DEPTH - 1, ignored: isIgnored, atomic: false })
      .on('add', (path) => listener.onFile(path))
      .on('change', (path) => listener.onFile(path))
      .on('error', (error) => listener.onError(error));
    watchers.set(folder, watcher);
    await once(watcher, 'ready', { signal: closed.signal }).catch(() => undefined);
  }

  const top = watch(projects, { depth: 0, atomic: false })
    .on('addDir', (folder) => {
      if (folder !== projects) void starts.add(() => watchFolder(folder));
    })
    .on('unlinkDir', (folder) => {
      void watchers.get(folder)?.close();
      watchers.delete(folder);
    })
    .on('error', (error) => listener.onError(error));

  return async () => {
    closed.abort();
    await Promise.all([top, ...watchers.values()].map((watcher) => watcher.close()));
  };
}
