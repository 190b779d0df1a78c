import { appendFileSync, renameSync } from 'node:fs';
import { redact } from '../core/redact.ts';
import { oneLine } from '../core/text.ts';
import { statOf } from './files.ts';

const MAX_LOG_BYTES = 5 * 1024 * 1024;

export type Log = (message: string) => void;

/** Appends to `path`, which becomes `path.1` when it is full. */
export function createLog(path: string): Log {
  return (message) => {
    const line = `${new Date().toISOString()} ${oneLine(redact(message))}\n`;
    try {
      if ((statOf(path)?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
      appendFileSync(path, line, { mode: 0o600 });
    } catch {
      // A full disk must not take the daemon down with its log.
      process.stderr.write(line);
    }
  };
}
