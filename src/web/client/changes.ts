import { PAGE_ROUTES } from '../../core/page.ts';
import { Cell } from '../state/cell.ts';
import { send, token } from './api.ts';

/** A busy session changes something every moment, and views can be costly to work out. */
const GATHER_MS = 1000;
const RETRY_MS = 3000;

/** Goes up whenever what the views show may be out of date. */
export const revision = new Cell(0);
export const isConnected = new Cell(true);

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
  isConnected.value = true;
  if (hasMissedSome) refresh();
  await response.body?.pipeTo(new WritableStream({ write: refreshSoon }));
}

/** Listens only while the page is signed in and in sight, so a forgotten tab costs the daemon nothing. */
export function followChanges(): void {
  let attempt = new AbortController();
  let isFirst = !document.hidden;

  async function follow(): Promise<void> {
    attempt.abort();
    attempt = new AbortController();
    const { signal } = attempt;
    while (token.value && !document.hidden && !signal.aborted) {
      const listening = listen(signal, !isFirst);
      isFirst = false;
      await listening.catch(() => undefined);
      if (signal.aborted) return;
      isConnected.value = false;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  token.watch(() => void follow());
  document.addEventListener('visibilitychange', () => void follow());
  void follow();
}
