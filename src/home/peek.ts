import { readFileSync } from 'node:fs';
import { decodeText, statOf } from './files.ts';

const MAX_BYTES = 512 * 1024;

/** Reads another program's file, which is none of our business when it is missing, unreadable, huge or a pipe. */
export function peekText(path: string, maxBytes = MAX_BYTES): string | undefined {
  const stats = statOf(path);
  if (!stats?.isFile() || stats.size > maxBytes) return undefined;
  try {
    return decodeText(readFileSync(path)).replace(/\r\n?/g, '\n');
  } catch {
    return undefined;
  }
}
