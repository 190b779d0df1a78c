import { portablePath } from '../../core/paths.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import type { FileRead } from './worker/read.ts';

/** Has a session that gave up its full trace read again, if its transcripts are still there. Returns their paths. */
export function reopen({ store }: Runtime, session: string): string[] {
  return store.archives.reopen(session) ? store.files.rewind(session) : [];
}

function keep(runtime: Runtime, read: Extract<FileRead, { tail: unknown }>): string[] {
  const { store, projects } = runtime;
  const { path, agent, thread, tail } = read;
  const { checkpoint, modifiedAt, torn } = tail;
  const { session, folder } = checkpoint.reader;
  const before = store.files.checkpointOf(path);
  // The file was rewound while it was being read.
  if (before?.offset !== read.from) return [path];

  // A file that is only partly read keeps no size, so that the next scan finds it again.
  const size = tail.hasMore ? -1 : tail.size;
  const file = store.files.save({ path, agent, thread, checkpoint, torn, modifiedAt, size });
  const { offset, rereadsTo = 0, firstAt = '' } = checkpoint;
  // What an earlier reader took for a person's words may be nobody's, and no new event would replace it.
  const start = offset - tail.bytesRead;
  if (start < rereadsTo) store.events.dropWords(file, start, offset, firstAt);
  store.events.add(file, tail.rows);
  if (checkpoint.skipped > (before?.skipped ?? 0))
    runtime.log(`Skipped a line of ${path}; the first was ${checkpoint.firstSkip}.`);
  const isUnchanged = before && tail.rows.length === 0 && start >= rereadsTo && folder === before.reader.folder;
  if (read.isExcluded || !session || isUnchanged) return [];

  projects.notice(folder ? portablePath(folder) : '');
  if ((tail.hasConversation && offset > rereadsTo) || !before) store.lifetimes.touch(session, modifiedAt);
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
