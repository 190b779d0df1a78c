import { DEFAULT_AGENT } from '../../../agents/index.ts';
import { assembleSession } from '../../../agents/session.ts';
import { unique } from '../../../core/collections.ts';
import type { TraceEvent } from '../../../core/event.ts';
import { portablePath } from '../../../core/paths.ts';
import { MAIN_THREAD, type Session } from '../../../core/session.ts';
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

export function loadTrace(store: Store, id: string): Trace {
  const files = store.files.ofSession(id);
  const copies = store.events.copiesOf(id);
  const relatives = unique(copies.map(({ session }) => session));
  const seniors = new Set(
    relatives.filter((other) => seniorityOf(other, store.files.ofSession(other)) < seniorityOf(id, files)),
  );
  const notOurs = new Set(copies.flatMap((copy) => (seniors.has(copy.session) ? copy.id : [])));

  const threads = files.map(({ id: file, thread }) => ({
    file,
    name: thread,
    stored: store.events
      .ofFile(file)
      .filter((event) => !notOurs.has(event.id) && (event.form !== 'erased' || event.body)),
  }));
  const folder = files.find((file) => file.folder)?.folder ?? '';
  const agent = files[0]?.agent ?? DEFAULT_AGENT.name;
  const place = { id, agent, folder, root: store.folders.find(launchFolderOf(files))?.checkout?.root ?? folder };
  const assemble = (keeps: (event: StoredEvent) => boolean): Session =>
    assembleSession(
      place,
      threads.map(({ name, stored }) => ({
        name,
        events: stored.filter(keeps).flatMap(({ body }): TraceEvent | [] => (body ? JSON.parse(body) : [])),
      })),
    );

  const all = threads.flatMap(({ stored }) => stored);
  const isThinned = all.some(({ form }) => form === 'thinned');
  const session = assemble(() => true);
  const whole = isThinned ? assemble(({ form }) => form === 'whole') : session;
  const owned = new Map(
    threads.toReversed().flatMap(({ file, stored }) => stored.map(({ id }) => [id, file] as const)),
  );
  return { session, whole, isThinned, owned, relatives, files };
}
