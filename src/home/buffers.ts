import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

let collect: ((options: { type: 'minor' }) => void) | undefined;

/**
 * For a loop that makes large buffers and little else. V8 would let 32 MB of dead ones pile up, and glibc keeps for good
 * whatever a thread once held.
 */
export function freeDeadBuffers(): void {
  if (!collect) setFlagsFromString('--expose-gc');
  collect ??= runInNewContext('gc');
  collect?.({ type: 'minor' });
}
