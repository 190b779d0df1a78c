import { isDeepStrictEqual } from 'node:util';
import { Assembly, assembleSession, type Origin, type Thread } from '../../../agents/session.ts';
import { AGENT_NAMES } from '../../../core/agents.ts';
import { sumOf, unique } from '../../../core/collections.ts';
import type { TraceEvent } from '../../../core/event.ts';
import { portablePath } from '../../../core/paths.ts';
import { MAIN_THREAD, once, type Session } from '../../../core/session.ts';
import type { StoredEvent } from '../../../store/events.ts';
import type { SessionFile } from '../../../store/files.ts';
import type { Store } from '../../../store/store.ts';

export interface Trace {
  /** With its thinned events too, as counts and backtests need it. */
  session: Session;
  /** Without its thinned events, as detectors need it. */
  whole: Session;
  isThinned: boolean;
  /** The ids of the events that count for this session, each with the first of its files to hold it. */
  owned: Map<string, number>;
  /** The sessions that share records with it. */
  relatives: string[];
  files: SessionFile[];
  /** It stays in memory, and the next load adds to it. */
  isHeld: boolean;
}

/** A copied record counts for the session that began first, and among forks of one beginning, ended first. */
function seniorityOf(id: string, files: SessionFile[]): string {
  const main = files.find(({ thread }) => thread === MAIN_THREAD) ?? files[0];
  return `${main?.firstAt ?? ''} ${main?.lastAt ?? ''} ${id}`;
}

/** The folder that a session was launched in, as the table of folders names it. Empty when no record says. */
export function launchFolderOf(files: SessionFile[]): string {
  const folder = files.find((file) => file.folder)?.folder;
  return folder ? portablePath(folder) : '';
}

/** All that a session's steps follow from, apart from the events that are appended to its files. */
interface Premises {
  origin: Origin;
  seniors: string[];
  rewrites: number;
}

function premisesOf(store: Store, id: string, files: SessionFile[], relatives: string[]): Premises {
  const folder = files.find((file) => file.folder)?.folder ?? '';
  const agent = files[0]?.agent ?? AGENT_NAMES[0];
  return {
    origin: { id, agent, folder, root: store.folders.find(launchFolderOf(files))?.checkout?.root ?? folder },
    seniors: relatives.filter((other) => seniorityOf(other, store.files.ofSession(other)) < seniorityOf(id, files)),
    rewrites: store.events.rewrites(),
  };
}

/** Reads one session's events from the store, each of them once. */
class Reader {
  readonly owned = new Map<string, number>();
  readonly #store: Store;
  readonly #premises: Premises;
  readonly #relatives: string[];
  readonly #notOurs: Set<string>;
  readonly #assembly: Assembly;
  /** By file, the position of the last event that was read. */
  #positions = new Map<number, number>();
  #lastRow = 0;

  constructor(store: Store, id: string, files: SessionFile[]) {
    const copies = store.events.copiesOf(id);
    this.#store = store;
    this.#relatives = unique(copies.map(({ session }) => session));
    this.#premises = premisesOf(store, id, files, this.#relatives);
    const seniors = new Set(this.#premises.seniors);
    this.#notOurs = new Set(copies.flatMap((copy) => (seniors.has(copy.session) ? copy.id : [])));
    this.#assembly = new Assembly(this.#premises.origin);
  }

  canResume(files: SessionFile[]): boolean {
    const { id } = this.#premises.origin;
    const premises = premisesOf(this.#store, id, files, this.#relatives);
    return isDeepStrictEqual(premises, this.#premises) && !this.#store.events.isCopiedSince(id, this.#lastRow);
  }

  read(files: SessionFile[]): Omit<Trace, 'isHeld'> {
    const { events } = this.#store;
    const { origin } = this.#premises;
    const [before, positions] = [this.#positions, events.lastPositions(origin.id)];
    const threads = files.map(({ id: file, thread: name }) => {
      const stored = positions.get(file) === before.get(file) ? [] : events.ofFile(file, before.get(file));
      const counts = ({ id, form, body }: StoredEvent): boolean =>
        !this.#notOurs.has(id) && (form !== 'erased' || !!body);
      return { file, name, stored: stored.filter(counts) };
    });
    [this.#positions, this.#lastRow] = [positions, events.lastRow()];
    for (const { file, stored } of threads)
      for (const { id } of stored) if (!this.owned.has(id)) this.owned.set(id, file);

    const parsed = (keeps: (event: StoredEvent) => boolean): Thread[] =>
      threads.map(({ file, name, stored }) => ({
        file,
        name,
        events: stored.filter(keeps).flatMap(({ body }): TraceEvent | [] => (body ? JSON.parse(body) : [])),
      }));
    const isThinned = threads.some(({ stored }) => stored.some(({ form }) => form === 'thinned'));
    const session = this.#assembly.extend(parsed(() => true));
    const whole = isThinned
      ? assembleSession(
          origin,
          parsed(({ form }) => form === 'whole'),
        )
      : session;
    return { session, whole, isThinned, owned: this.owned, relatives: this.#relatives, files };
  }
}

/** The latest is held whatever its size. */
const MAX_HELD = { sessions: 16, events: 60_000 };

/** Those of sessions that go on, the latest last. They end with the thread. */
const readersOf = once((_store: Store) => new Map<string, Reader>());

/** The sessions in it are added to by the next load of the same id. */
export function loadTrace(store: Store, id: string): Trace {
  const readers = readersOf(store);
  const files = store.files.ofSession(id);
  // Taken out first, so that one which is outdated or fails is gone.
  let reader = readers.get(id);
  readers.delete(id);
  if (!reader?.canResume(files)) reader = undefined;
  const isWanted = reader !== undefined || !store.lifetimes.isComplete(id);
  reader ??= new Reader(store, id, files);

  const trace = reader.read(files);
  if (!isWanted || trace.isThinned) return { ...trace, isHeld: false };
  readers.set(id, reader);
  for (const other of readers.keys()) {
    const events = sumOf(readers.values(), ({ owned }) => owned.size);
    if (other === id || (readers.size <= MAX_HELD.sessions && events <= MAX_HELD.events)) break;
    readers.delete(other);
  }
  return { ...trace, isHeld: true };
}
