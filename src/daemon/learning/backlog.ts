import { sumOf } from '../../core/collections.ts';

const PATHS_PER_BATCH = 64;

/** The transcripts that wait to be read, by their stored paths. */
export class Backlog {
  /** Those that just changed, which go first. */
  readonly #fresh = new Set<string>();
  /** Those that a scan found, or that were too long for one reading, with the bytes that they are thought to hold. */
  readonly #waiting = new Map<string, { size: number; session: string }>();
  readonly #filesOfSession = new Map<string, number>();
  readonly #sessionOf: (path: string) => string;
  bytesRead = 0;

  constructor(sessionOf: (path: string) => string) {
    this.#sessionOf = sessionOf;
  }

  get isEmpty(): boolean {
    return this.#fresh.size + this.#waiting.size === 0;
  }

  get bytesLeft(): number {
    return sumOf(this.#waiting.values(), ({ size }) => size);
  }

  holdsFileOf(session: string): boolean {
    return this.#filesOfSession.has(session);
  }

  addFresh(path: string): void {
    this.#fresh.add(path);
  }

  add(path: string, size = 0): void {
    if (this.#waiting.has(path)) return;
    const session = this.#sessionOf(path);
    this.#waiting.set(path, { size, session });
    this.#count(session, 1);
  }

  /** The next paths to read, but for those in hand. A fresh one that changes again meanwhile is fresh anew. */
  take(inHand: ReadonlySet<string>): { paths: string[]; fresh: string[] } {
    const fresh = [...this.#fresh].filter((path) => !inHand.has(path));
    for (const path of fresh) this.#fresh.delete(path);
    const paths = new Set(fresh);
    for (const path of this.#waiting.keys()) if (!inHand.has(path) && paths.add(path).size >= PATHS_PER_BATCH) break;
    return { paths: [...paths], fresh };
  }

  settle(path: string, bytes: number, isFinished: boolean): void {
    this.bytesRead += bytes;
    const file = this.#waiting.get(path);
    if (!file) return;
    if (isFinished) {
      this.#waiting.delete(path);
      this.#count(file.session, -1);
    } else file.size = Math.max(0, file.size - bytes);
  }

  #count(session: string, change: number): void {
    const count = (this.#filesOfSession.get(session) ?? 0) + change;
    if (count > 0) this.#filesOfSession.set(session, count);
    else this.#filesOfSession.delete(session);
  }
}
