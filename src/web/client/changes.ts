import type { Output } from '../../core/api/index.ts';
import { requestFor } from '../../core/api/request.ts';
import { PAGE_ROUTES } from '../../core/page.ts';
import { Cell } from '../state/cell.ts';
import { send, token } from './api.ts';

/** A busy session changes something every moment, and views can be costly to work out. */
const GATHER_MS = 1000;
const RETRY_MS = 3000;
const PING_MS = 3000;
const PATIENCE_MS = 4000;

/** Goes up whenever what the views show may be out of date. */
export const revision = new Cell(0);
export const daemonState = new Cell<'live' | 'gone' | 'frozen'>('live');
/** The share of an upgrade that is done, while one is under way. */
export const upgrade = new Cell<number | undefined>(undefined);

export function refresh(): void {
  revision.value += 1;
}

let gathering: number | undefined;

function refreshSoon(): void {
  gathering ??= setTimeout(() => {
    gathering = undefined;
    refresh();
  }, GATHER_MS);
}

/** `EventSource` cannot send a token, so the stream is read by hand. */
async function listen(signal: AbortSignal, hasMissedSome: boolean): Promise<void> {
  const response = await send({ method: 'GET', url: PAGE_ROUTES.changes }, { signal });
  daemonState.value = 'live';
  if (hasMissedSome) refresh();
  await response.body?.pipeTo(new WritableStream({ write: refreshSoon }));
}

const pause = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

/** A frozen daemon keeps its connections open, so only a question that it leaves unanswered gives it away. */
async function ping(signal: AbortSignal): Promise<void> {
  while (token.value && !document.hidden && !signal.aborted) {
    const timer = setTimeout(() => (daemonState.value = 'frozen'), PATIENCE_MS);
    const answer = await send(requestFor('GET /v1/progress', {}), { signal }).catch(() => undefined);
    clearTimeout(timer);
    if (answer && daemonState.value === 'frozen') daemonState.value = 'live';
    const progress: Output<'GET /v1/progress'> | undefined = await answer?.json().catch(() => undefined);
    upgrade.value = progress?.upgrade;
    await pause(PING_MS);
  }
}

/** Listens only while the page is signed in and in sight, so a forgotten tab costs the daemon nothing. */
export function followChanges(): void {
  let attempt = new AbortController();
  let isFirst = !document.hidden;

  async function follow(): Promise<void> {
    attempt.abort();
    attempt = new AbortController();
    const { signal } = attempt;
    void ping(signal);
    while (token.value && !document.hidden && !signal.aborted) {
      const listening = listen(signal, !isFirst);
      isFirst = false;
      await listening.catch(() => undefined);
      if (signal.aborted) return;
      daemonState.value = 'gone';
      await pause(RETRY_MS);
    }
  }

  token.watch(() => void follow());
  document.addEventListener('visibilitychange', () => void follow());
  void follow();
}
