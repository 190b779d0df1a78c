import { messageOf } from '../../../core/errors.ts';
import type { TraceEvent } from '../../../core/event.ts';
import { eventsOf, type ReaderState } from './events.ts';
import { parseRecord } from './records.ts';

export const MAX_LINE_BYTES = 32 * 1024 * 1024;
/** Raise it when the same lines yield other events than they did. Transcripts that are still there are then read again. */
export const READER_EDITION = 1;

export type LineReading = { events: TraceEvent[] } | { skipped: string };

/** Reads one line of a transcript, and advances `state`. */
export function readLine(line: string, state: ReaderState): LineReading {
  // Trimming also takes a byte order mark and the CR of a CRLF.
  const json = line.trim();
  if (!json) return { events: [] };
  try {
    const record = parseRecord(json);
    return { events: record ? eventsOf(record, state) : [] };
  } catch (error) {
    return { skipped: messageOf(error) };
  }
}
