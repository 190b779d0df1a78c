import type { Transcripts } from '../../../agents/agent.ts';
import { messageOf } from '../../../core/errors.ts';
import type { TraceEvent } from '../../../core/event.ts';
import { hashOf } from '../../../core/hash.ts';
import type { EventRow } from '../../../store/events.ts';
import type { Checkpoint, FileStamp } from '../../../store/files.ts';
import { CHUNK_BYTES, type Contents } from './contents.ts';
import { partsOf, wellFormed } from './salvage.ts';

export const MAX_LINE_BYTES = 32 * 1024 * 1024;
const NEWLINE = 0x0a;
const RECENT_ROWS = 6;
const SEAL_BYTES = 512;
/** A live session writes on while it is being read. */
const CLOCK_SLACK_MS = 60_000;

export interface Tail extends FileStamp {
  checkpoint: Checkpoint;
  rows: EventRow[];
  bytesRead: number;
  /** More is waiting than one reading takes. */
  hasMore: boolean;
  /** The file ends in an unfinished line. */
  torn: boolean;
  /** The rows hold more than the bookkeeping that the client writes as it exits. */
  hasConversation: boolean;
  /** A record that is dated after `latest` had a wrong clock, and is taken to be from `writtenAt`. */
  clock: { latest: string; writtenAt: number };
}

export interface TailRequest {
  /** Empty when only the file's records say. */
  session: string;
  saved?: Checkpoint;
  /** The file's times as of its last reading. */
  times?: { modifiedAt: number; lastAt: string };
  maxBytes: number;
  now: number;
}

function sealOf({ bytesAt }: Contents, offset: number): string {
  const length = Math.min(offset, SEAL_BYTES);
  return hashOf(bytesAt(0, length)) + hashOf(bytesAt(offset - length, length));
}

function startOf({ edition }: Transcripts, session: string): Checkpoint {
  const reader = { session, openCalls: [] };
  return { offset: 0, lines: 0, seal: '', skipping: false, skipped: 0, reader, edition };
}

const resumed = (saved: Checkpoint, start: Checkpoint): Checkpoint =>
  saved.edition === start.edition ? saved : { ...start, rereadsTo: saved.offset };

/** A reading ends where the session is moved, so that all its rows are of one folder. The next begins there. */
function followMove(checkpoint: Checkpoint): void {
  const { movesTo, ...reader } = checkpoint.reader;
  if (movesTo === undefined) return;
  checkpoint.reader = { ...reader, folder: movesTo };
  checkpoint.moves = (checkpoint.moves ?? 0) + 1;
  checkpoint.firstAt = undefined;
}

/** A file that is read again unchanged gets the time that it got before, so that it never overtakes later sessions. */
function clockOf(modifiedAt: number, { times, now }: TailRequest): Tail['clock'] {
  const known = times?.modifiedAt === modifiedAt ? Date.parse(times.lastAt) || now : now;
  return { latest: new Date(now + CLOCK_SLACK_MS).toISOString(), writtenAt: Math.min(modifiedAt, known, now) };
}

/** Dates a record from the future. What a person said keeps its order, a millisecond apart. */
function redate({ checkpoint, clock }: Tail, events: TraceEvent[], previous: string | undefined): void {
  const step = Number(events.some(({ kind }) => kind === 'words'));
  const at = new Date(Math.max(clock.writtenAt, Date.parse(previous ?? '') + step || 0)).toISOString();
  checkpoint.reader.lastAt = at;
  for (const event of events) event.at = at;
}

/** At least one whole line if there is one within the limit, else as much as there is of an unfinished one. */
function chunkAt({ bytesAt, size }: Contents, { offset, skipping }: Checkpoint): Buffer {
  for (let length = CHUNK_BYTES; ; length *= 4) {
    const chunk = bytesAt(offset, Math.min(length, size - offset, MAX_LINE_BYTES + 1));
    if (skipping || chunk.length < length || chunk.includes(NEWLINE)) return chunk;
  }
}

function skip({ checkpoint }: Tail, reason: string): void {
  checkpoint.skipped += 1;
  checkpoint.firstSkip ??= `line ${checkpoint.lines + 1}: ${reason}`;
}

function dropRecent(rows: EventRow[], id: string): void {
  const back = rows
    .slice(-RECENT_ROWS)
    .reverse()
    .findIndex(([each]) => each === id);
  if (back >= 0) rows.splice(-1 - back, 1);
}

/** Returns why the line could not be read, if it could not. */
function take(tail: Tail, format: Transcripts, line: string): string | undefined {
  const { checkpoint } = tail;
  // Trimming also takes a byte order mark and the CR of a CRLF.
  const record = line.trim();
  const previous = checkpoint.reader.lastAt;
  let events: TraceEvent[];
  try {
    events = record ? format.eventsIn(wellFormed(record), checkpoint.reader) : [];
  } catch (error) {
    return messageOf(error);
  }
  const { lastAt = '' } = checkpoint.reader;
  if (lastAt > tail.clock.latest || lastAt.startsWith('+')) redate(tail, events, previous);
  checkpoint.firstAt ??= checkpoint.reader.lastAt;
  for (const event of events) {
    // The lines of one message follow each other, and only the last one's usage stands.
    if (event.kind === 'usage') dropRecent(tail.rows, event.id);
    tail.rows.push([event.id, checkpoint.offset, JSON.stringify(event)]);
    tail.hasConversation ||= ['words', 'scripted', 'call', 'reply'].includes(event.kind);
  }
  return undefined;
}

/** Takes what is whole of a line. Returns why the rest could not be read, if any is left. */
function takeOrSalvage(tail: Tail, format: Transcripts, line: string): string | undefined {
  if (take(tail, format, line) === undefined) return undefined;
  return partsOf(line, tail.checkpoint.reader.session)
    .map((part) => take(tail, format, part))
    .find((problem) => problem !== undefined);
}

function takeWholeLines(tail: Tail, format: Transcripts, chunk: Buffer): number {
  const { checkpoint } = tail;
  let start = 0;
  for (let end = chunk.indexOf(NEWLINE); end >= 0; end = chunk.indexOf(NEWLINE, start)) {
    const problem = checkpoint.skipping ? undefined : takeOrSalvage(tail, format, chunk.toString('utf8', start, end));
    if (problem) skip(tail, problem);
    checkpoint.skipping = false;
    checkpoint.lines += 1;
    checkpoint.offset += end + 1 - start;
    start = end + 1;
    if (checkpoint.reader.movesTo) break;
  }
  return start;
}

function takeUnendedLine(tail: Tail, format: Transcripts, rest: Buffer): void {
  const { checkpoint } = tail;
  if (!checkpoint.skipping && rest.length > MAX_LINE_BYTES) {
    skip(tail, `it is longer than ${MAX_LINE_BYTES / 2 ** 20} MB`);
    checkpoint.skipping = true;
  }
  // No beginning of a JSON object is itself one, so a last line that reads is whole, and lacks only its newline.
  if (checkpoint.skipping || take(tail, format, rest.toString().replace(/^\0+|(?<=\})\0+$/g, '')) === undefined)
    checkpoint.offset += rest.length;
  else tail.torn = true;
}

/** Reads about `maxBytes` of what a transcript has gained. One that was truncated or rewritten is read from the start. */
export function tailOf(file: Contents, format: Transcripts, request: TailRequest): Tail {
  const { session, saved, maxBytes } = request;
  const { size, stamp } = file;
  const isAppended = saved && saved.offset <= size && saved.seal === sealOf(file, saved.offset);
  const start = startOf(format, session);
  const checkpoint = isAppended ? resumed(saved, start) : start;
  const tail: Tail = {
    ...stamp,
    checkpoint,
    rows: [],
    bytesRead: 0,
    hasMore: false,
    torn: false,
    hasConversation: false,
    clock: clockOf(stamp.modifiedAt, request),
  };
  followMove(checkpoint);
  const from = checkpoint.offset;

  while (checkpoint.offset < size && !tail.torn && !tail.hasMore) {
    const chunk = chunkAt(file, checkpoint);
    if (chunk.length === 0) break;
    if (takeWholeLines(tail, format, chunk) === 0) takeUnendedLine(tail, format, chunk);
    tail.bytesRead = checkpoint.offset - from;
    tail.hasMore = checkpoint.reader.movesTo !== undefined || (tail.bytesRead >= maxBytes && checkpoint.offset < size);
  }
  checkpoint.seal = sealOf(file, checkpoint.offset);
  return tail;
}
