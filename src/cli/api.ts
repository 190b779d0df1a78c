import { setTimeout as sleep } from 'node:timers/promises';
import type { Api } from '../core/api/index.ts';
import { type ApiRequest, requestFor } from '../core/api/request.ts';
import { Problem } from '../core/errors.ts';
import { readAddress } from '../home/address.ts';
import { type Answer, askDaemon } from '../home/ask-daemon.ts';
import { BUILD, REPLACED } from '../home/package.ts';
import type { Home } from '../home/paths.ts';
import type { EmbeddedApp } from '../server/embedded.ts';

/** Reading from a daemon takes milliseconds. Writing may wait its turn behind a backfill, so it has no limit. */
const READ_TIMEOUT_MS = 30_000;
/** A change that is answered within this time needs no progress bar. */
const QUICK_MS = 300;
const NOTICE_AFTER_TRIES = 20;
const UPGRADING = 'Bringing the database up to date for this version. A long history can take a minute or two…\n';

/** Undefined while another process holds the lock. */
async function embedWithLock(home: Home): Promise<EmbeddedApp | undefined> {
  const [{ tryLock }, { embedApp }, { tuneForBursts }] = await Promise.all([
    import('../home/lock.ts'),
    import('../server/embedded.ts'),
    import('../daemon/v8.ts'),
  ]);
  tuneForBursts();
  const lock = tryLock(home);
  if (!lock) return undefined;
  let hasTold = false;
  function onUpgrade(): void {
    if (process.stderr.isTTY && !hasTold) process.stderr.write(UPGRADING);
    hasTold = true;
  }
  try {
    const app = embedApp(home, { role: 'command', onUpgrade });
    return { ...app, close: () => app.close().finally(() => lock.release()) };
  } catch (error) {
    lock.release();
    throw error;
  }
}

/** A daemon of another build may lack a route, or the files that it would load for one. */
function unlessOutdated(home: Home, answer: Answer): Answer {
  const isBeyondIt = answer.status >= 500 || (answer.status === 404 && answer.body.includes('"route_not_found"'));
  if (isBeyondIt && readAddress(home)?.build !== BUILD) throw new Problem('outdated_daemon', REPLACED);
  return answer;
}

/**
 * Asks the daemon, or with none running the same app in this process. That app holds the lock only while requests
 * follow one another, so it is never held across a question to the user.
 */
function transportTo(home: Home): (request: ApiRequest) => Promise<Answer> {
  let embedded: Promise<EmbeddedApp | undefined> | undefined;
  let closing: Promise<void> | undefined;
  let inFlight = 0;

  function closeIfIdle(): void {
    if (inFlight > 0 || !embedded) return;
    closing = embedded.then((app) => app?.close()).catch(() => undefined);
    embedded = undefined;
  }

  async function attempt(request: ApiRequest): Promise<Answer | undefined> {
    await closing;
    const answer = embedded
      ? undefined
      : await askDaemon(home, request, request.method === 'GET' ? READ_TIMEOUT_MS : undefined);
    if (answer) return unlessOutdated(home, answer);
    embedded ??= embedWithLock(home);
    const app = await embedded;
    if (!app) embedded = undefined;
    return app?.ask(request);
  }

  return async (request) => {
    inFlight += 1;
    try {
      for (let tries = 1; ; tries += 1) {
        const answer = await attempt(request);
        if (answer) return answer;
        if (tries === NOTICE_AFTER_TRIES) process.stderr.write('Waiting for another saidonce process to finish…\n');
        await sleep(50 + Math.random() * 100);
      }
    } finally {
      inFlight -= 1;
      setImmediate(closeIfIdle);
    }
  };
}

export function apiOver(ask: (request: ApiRequest) => Promise<Answer>): Api {
  return async (route, input) => {
    const { status, body } = await ask(requestFor(route, input));
    if (status === 431) throw new Problem('too_large', 'That text is too long.', 400);
    const answer = JSON.parse(body);
    if (status >= 400) throw new Problem(answer.code, answer.message, status);
    return answer;
  };
}

export const apiFor = (home: Home): Api => apiOver(transportTo(home));

/** For a person who is watching: a sync runs behind a progress bar, and so does a change that has to wait for an upgrade. */
export function withProgress(api: Api): Api {
  return async (route, input) => {
    if (route.startsWith('GET ')) return api(route, input);
    let isDone = false;
    const answering = api(route, input).finally(() => {
      isDone = true;
    });
    async function show(): Promise<void> {
      const isSync = route === 'POST /v1/sync';
      if (!isSync) await Promise.race([answering, sleep(QUICK_MS, undefined, { ref: false })]);
      if (!isDone) await (await import('./progress.ts')).showProgress(api, () => isDone, !isSync);
    }
    // If the bar fails, so does the request, with the better message.
    const [answer] = await Promise.all([answering, show().catch(() => undefined)]);
    return answer;
  };
}
