import { DEFAULT_AGENT } from '../../agents/index.ts';
import { sumOf } from '../../core/collections.ts';

const PATHS_PER_BATCH = 64;

const sessionOf = (path: string): string => DEFAULT_AGENT.transcripts.nameOf(path.split('/'))?.session ?? '';

/** The transcripts that wait to be read, by their paths under the projects folder. */
export class Backlog {
  /** Those that just changed, which go first. */
  readonly #fresh = new Set<string>();
  /** Those that a scan found, or that were too long for one reading, with the bytes that they are thought to hold. */
  readonly #sizes = new Map<string, number>();
  readonly #filesOfSession = new Map<string, number>();
  bytesRead = 0;

  get isEmpty(): boolean {
    return this.#fresh.size + this.#sizes.size === 0;
  }

  get bytesLeft(): number {
    return sumOf(this.#sizes.values(), (size) => size);
  }

  holdsFileOf(session: string): boolean {
    return this.#filesOfSession.has(session);
  }

  addFresh(path: string): void {
    this.#fresh.add(path);
  }

  add(path: string, size = 0): void {
    if (this.#sizes.has(path)) return;
    this.#sizes.set(path, size);
    this.#count(path, 1);
  }

  /** The next paths to read, but for those in hand. A fresh one that changes again meanwhile is fresh anew. */
  take(inHand: ReadonlySet<string>): { paths: string[]; fresh: string[] } {
    const fresh = [...this.#fresh].filter((path) => !inHand.has(path));
    for (const path of fresh) this.#fresh.delete(path);
    const paths = new Set(fresh);
    for (const path of this.#sizes.keys()) if (!inHand.has(path) && paths.add(path).size >= PATHS_PER_BATCH) break;
    return { paths: [...paths], fresh };
  }

  settle(path: string, bytes: number, isFinished: boolean): void {
    this.bytesRead += bytes;
    const size = this.#sizes.get(path);
    if (size === undefined) return;
    if (isFinished) {
      this.#sizes.delete(path);
      this.#count(path, -1);
    } else this.#sizes.set(path, Math.max(0, size - bytes));
  }

  #count(path: string, change: number): void {
    const session = sessionOf(path);
    const count = (this.#filesOfSession.get(session) ?? 0) + change;
    if (count > 0) this.#filesOfSession.set(session, count);
    else this.#filesOfSession.delete(session);
  }
}
