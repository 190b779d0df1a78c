import { portablePath } from '../../core/paths.ts';
import { MAIN_THREAD } from '../../core/session.ts';
import { stayId } from '../../store/stays.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import type { FileRead } from './worker/read.ts';

/** Has a session that gave up its full trace read again, if its transcripts are still there. Returns their paths. */
export function reopen({ store }: Runtime, session: string): string[] {
  return store.archives.reopen(session) ? store.files.rewind(session) : [];
}

type Read = Extract<FileRead, { tail: unknown }>;

/** Saves the offset and the events. Returns the session that they count for. */
function save({ store }: Runtime, { path, agent, thread, tail, isExcluded }: Read): string {
  const { checkpoint, modifiedAt, torn } = tail;
  const { offset, rereadsTo = 0, firstAt = null, reader } = checkpoint;
  const { folder = null, lastAt = null } = reader;
  const moves = thread === MAIN_THREAD ? (checkpoint.moves ?? 0) : 0;
  const session = stayId(reader.session, moves);
  const file = store.files.save({
    path,
    agent,
    thread,
    folder: isExcluded || moves > 0 ? null : folder,
    checkpoint,
    torn,
    modifiedAt,
    // A file that is only partly read keeps no size, so that the next scan finds it again.
    size: tail.hasMore ? -1 : tail.size,
  });
  const start = offset - tail.bytesRead;
  if (moves > 0) {
    // An earlier reader knew of no moves.
    if (start < rereadsTo) store.events.dropAll(file, start, offset);
    store.events.add(
      store.stays.save({ session, agent, folder: folder ?? '', firstAt, lastAt }, isExcluded),
      tail.rows,
    );
  } else if (!isExcluded) {
    // What an earlier reader took for a person's words may be nobody's, and no new event would replace it.
    if (start < rereadsTo) store.events.dropWords(file, start, offset, firstAt ?? '');
    // A later reader may find more in the lines that were forgotten.
    const reread = tail.rows.filter(([, position]) => position < rereadsTo);
    if (reread.length > 0 && store.erasure.isForgotten(session)) store.events.addErased(file, reread);
    store.events.add(file, tail.rows);
  }
  return session;
}

/** The records say when a session was active: a copy of its file is new, and a wrong clock makes it newer still. */
const activeAt = ({ checkpoint: { reader }, modifiedAt }: Read['tail'], now: number): number =>
  Math.min(Date.parse(reader.lastAt ?? '') || modifiedAt, now);

function keep(runtime: Runtime, read: Read): string[] {
  const { store, projects, now } = runtime;
  const { path, tail } = read;
  const { checkpoint } = tail;
  const { offset, rereadsTo = 0, reader } = checkpoint;
  if (read.movedFrom !== undefined) store.files.move(read.movedFrom, path);
  const before = store.files.checkpointOf(path);
  // The file was rewound while it was being read.
  if (before?.offset !== read.from) return [path];

  const session = save(runtime, read);
  for (const changed of store.stays.placeSubagents(reader.session)) store.jobs.add('extract', changed);
  if (checkpoint.skipped > (before?.skipped ?? 0))
    runtime.log(`Skipped a line of ${path}; the first was ${checkpoint.firstSkip}.`);
  if (reader.movesTo) store.lifetimes.setEnd(session, now());
  const isReread = offset - tail.bytesRead < rereadsTo;
  const isNews = !before || tail.rows.length > 0 || isReread || reader.folder !== before.reader.folder;
  if (read.isExcluded || !session || !isNews) return [];

  projects.notice(reader.folder ? portablePath(reader.folder) : '');
  if ((tail.hasConversation && offset > rereadsTo) || !before || checkpoint.moves !== before.moves)
    store.lifetimes.touch(session, activeAt(tail, now()));
  store.jobs.add('extract', session);
  return reopen(runtime, session);
}

/** Stores a batch in one transaction: offsets, events and the work that they cause. Returns paths to read again. */
export function ingest(runtime: Runtime, reads: FileRead[]): string[] {
  const { store, faults } = runtime;
  return store.transaction(() => {
    store.meta.set('lastReadAt', isoNow(runtime));
    return reads.flatMap((read) => {
      if ('error' in read) faults.report(read.path, `Cannot read ${read.path}: ${read.error}`);
      else faults.clear(read.path);
      if (!('tail' in read)) return [];
      return [...keep(runtime, read), ...(read.tail.hasMore ? [read.path] : [])];
    });
  });
}
