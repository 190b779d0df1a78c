import { once } from 'node:events';
import type { Stats } from 'node:fs';
import { relative } from 'node:path';
import { type ChokidarOptions, type FSWatcher, watch } from 'chokidar';
import PQueue from 'p-queue';
import { DEFAULT_AGENT } from '../../agents/index.ts';
import { DAY_MS } from '../../core/time.ts';
import { MAX_DEPTH } from '../learning/scan.ts';

const RECENT_MS = DAY_MS;
/** Each takes two or more of the system's watches, which all of the user's programs share. Rescans cover the rest. */
const MAX_SESSION_FOLDERS = 32;

export interface Listener {
  onFile(path: string): void;
  /** More folders are watched from now on. What happened in them before was not seen. */
  onWatching(): void;
  onError(error: unknown): void;
}

/**
 * Watches every project's folder, and the folders in which the latest sessions keep their subagents. Each has a watcher
 * of its own, started after the one before. A single watcher would look at every file at once, which for 20,000
 * transcripts takes three times the daemon's memory and holds hooks up.
 */
export function watchProjects(projects: string, listener: Listener): () => Promise<void> {
  const watchers = new Map<string, FSWatcher>();
  /** With the time at which each last changed. */
  const sessionFolders = new Map<string, number>();
  const turns = new PQueue({ concurrency: 1 }).on('idle', () => listener.onWatching());
  const closed = new AbortController();

  /** An old transcript needs no remembering: once it is appended to it is recent, and is reported as new. */
  function isIgnored(path: string, stats?: Stats): boolean {
    const steps = relative(projects, path).split('/');
    const isOld = stats !== undefined && Date.now() - stats.mtimeMs > RECENT_MS;
    return DEFAULT_AGENT.transcripts.areNeverIn(steps) || (steps.length === 2 && isOld);
  }

  function open(folder: string, options: ChokidarOptions): FSWatcher {
    // A folder that may not be read is the scan's to report, and no reason to poll all the others.
    const watcher = watch(folder, { atomic: false, ignorePermissionErrors: true, ...options });
    watchers.set(folder, watcher);
    return watcher.on('error', (error) => listener.onError(error));
  }

  function onFolders(watcher: FSWatcher, parent: string, onFolder: (folder: string, stats?: Stats) => void): FSWatcher {
    return watcher
      .on('addDir', (folder, stats) => folder !== parent && onFolder(folder, stats))
      .on('unlinkDir', (folder) => folder !== parent && unwatch(folder));
  }

  async function reportFiles(watcher: FSWatcher): Promise<void> {
    await once(watcher, 'ready', { signal: closed.signal }).catch(() => undefined);
    watcher.on('add', (path) => listener.onFile(path)).on('change', (path) => listener.onFile(path));
  }

  function startInTurn(folder: string, start: () => FSWatcher | undefined): void {
    void turns.add(async () => {
      const watcher = watchers.has(folder) || closed.signal.aborted ? undefined : start();
      if (watcher) await reportFiles(watcher);
    });
  }

  /** It waits for its turn too, since a watcher that is closed while it starts is never ready. */
  function unwatch(folder: string): void {
    sessionFolders.delete(folder);
    if (!watchers.has(folder)) return;
    void turns.add(async () => {
      await watchers.get(folder)?.close();
      watchers.delete(folder);
    });
  }

  function watchSession(folder: string, stats?: Stats): void {
    sessionFolders.set(folder, stats?.mtimeMs ?? Date.now());
    if (sessionFolders.size > MAX_SESSION_FOLDERS) {
      const [stalest] = [...sessionFolders].reduce((a, b) => (b[1] < a[1] ? b : a));
      unwatch(stalest);
    }
    startInTurn(folder, () =>
      sessionFolders.has(folder) ? open(folder, { depth: MAX_DEPTH - 2, ignored: isIgnored }) : undefined,
    );
  }

  function watchProject(folder: string): void {
    startInTurn(folder, () => onFolders(open(folder, { depth: 0, ignored: isIgnored }), folder, watchSession));
  }

  onFolders(open(projects, { depth: 0 }), projects, watchProject);

  return async () => {
    closed.abort();
    await Promise.all([...watchers.values()].map((watcher) => watcher.close()));
  };
}
