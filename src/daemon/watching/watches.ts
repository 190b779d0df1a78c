import { type FSWatcher, watch } from 'node:fs';
import { codeOf } from '../../core/errors.ts';
import { type Survey, searchableAt } from '../learning/scan.ts';
import { fullPathOf, type Spot } from '../sources.ts';

/** Each takes one of the system's watches, which all of the user's programs share. */
const MAX_WATCHES = 64;

export interface Listener {
  /** Something of this name in a watched folder was made, changed or removed. */
  onChange(spot: Spot): void;
  /** A folder is watched from now on. What happened in it before was not seen. */
  onWatching(spot: Spot): void;
  onError(error: unknown): void;
}

interface Watch {
  watcher: FSWatcher;
  spot: Spot;
  /** A folder that is removed and made again needs a new watch. */
  identity: string;
  activeAt: number;
}

/** Watches the sources themselves, and the folders in them that were active last. */
export class Watches {
  readonly #listener: Listener;
  readonly #watches = new Map<string, Watch>();
  #isClosed = false;

  constructor(listener: Listener) {
    this.#listener = listener;
  }

  get isFull(): boolean {
    return this.#watches.size >= MAX_WATCHES;
  }

  /** Watches those of these folders that deserve it more than others. */
  offer(folders: Survey['folders']): void {
    const now = Date.now();
    const ranked = folders
      .map(({ spot, activeAt }) => ({ spot, activeAt: spot.steps.length === 0 ? Infinity : Math.min(activeAt, now) }))
      .sort((a, b) => b.activeAt - a.activeAt || a.spot.steps.length - b.spot.steps.length);
    for (const { spot, activeAt } of ranked.slice(0, MAX_WATCHES)) this.#offer(spot, activeAt);
  }

  /** Stops watching what is gone, and what lies in no source any more. */
  prune(isRead: (spot: Spot) => boolean): void {
    for (const [folder, { spot }] of this.#watches) if (!isRead(spot) || !searchableAt(spot)) this.#drop(folder);
  }

  close(): void {
    this.#isClosed = true;
    this.prune(() => false);
  }

  #offer(spot: Spot, activeAt: number): void {
    const stats = searchableAt(spot);
    if (!stats || this.#isClosed) return;
    const folder = fullPathOf(spot);
    const identity = `${stats.dev} ${stats.ino} ${stats.birthtimeMs}`;
    const known = this.#watches.get(folder);
    if (known?.identity === identity) {
      known.activeAt = Math.max(known.activeAt, activeAt);
      return;
    }
    this.#drop(folder);
    // A link to a folder that is watched already would have its transcripts read under a second path.
    if ([...this.#watches.values()].some((other) => other.identity === identity)) return;
    if (this.#makeRoom(activeAt)) this.#open(folder, { spot, identity, activeAt });
  }

  #makeRoom(activeAt: number): boolean {
    if (!this.isFull) return true;
    const [folder, stalest] = [...this.#watches].reduce((a, b) => (b[1].activeAt < a[1].activeAt ? b : a));
    if (stalest.activeAt >= activeAt) return false;
    this.#drop(folder);
    return true;
  }

  #open(folder: string, about: Omit<Watch, 'watcher'>): void {
    const { source, steps } = about.spot;
    try {
      const entry = { ...about, watcher: watch(folder) };
      entry.watcher.on('error', (error) => this.#listener.onError(error));
      entry.watcher.on('change', (_, name) => {
        entry.activeAt = Math.max(entry.activeAt, Date.now());
        if (name) this.#listener.onChange({ source, steps: [...steps, String(name)] });
      });
      this.#watches.set(folder, entry);
      this.#listener.onWatching(about.spot);
    } catch (error) {
      // A folder that may not be read is the scan's to report, and no reason to poll all the others.
      if (!['EACCES', 'EPERM', 'ENOENT'].includes(codeOf(error) ?? '')) this.#listener.onError(error);
    }
  }

  #drop(folder: string): void {
    this.#watches.get(folder)?.watcher.close();
    this.#watches.delete(folder);
  }
}
