import type { DaemonStatus } from '../core/api/daemon.ts';
import type { Invocation } from './command.ts';
import { print } from './terminal.ts';
import { stalenessLines } from './views/health.ts';

/** Learns from everything on disk. */
export const sync = ({ api }: Invocation): Promise<DaemonStatus> => api('POST /v1/sync', {});

/** Tells a person how old an answer is. A pipe is told only when the answer is empty. */
export async function noteStaleness({ api, options }: Invocation, isEmpty: boolean): Promise<void> {
  if (!options.json && (isEmpty || process.stdout.isTTY)) print(...stalenessLines(await api('GET /v1/status', {})));
}
