import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import type { ApiRequest } from '../core/api/request.ts';
import { codeOf, messageOf, Problem, unlessThrown } from '../core/errors.ts';
import { readAddress } from './address.ts';
import type { Home } from './paths.ts';

export interface Answer {
  status: number;
  body: string;
}

const isAlive = (pid: number): boolean => unlessThrown(() => process.kill(pid, 0)) ?? false;

/** Sends one request to this home's daemon. Undefined when none is listening. */
export async function askDaemon(
  home: Home,
  { method, url, body }: ApiRequest,
  timeoutMs?: number,
): Promise<Answer | undefined> {
  const address = readAddress(home);
  // A dead daemon's port may be anybody's by now. Its socket, inside our home, cannot be.
  if (!address || (!address.socket && !isAlive(address.pid))) return undefined;

  const sent = request({
    // Beside a socket too: Node would spend 8 ms on whether `localhost` is an IPv6 address.
    host: '127.0.0.1',
    ...(address.socket ? { socketPath: address.socket } : { port: address.port }),
    method,
    path: url,
    agent: false,
    signal: timeoutMs === undefined ? undefined : AbortSignal.timeout(timeoutMs),
    headers: { authorization: `Bearer ${address.token}`, ...(body && { 'content-type': 'application/json' }) },
  });
  try {
    const [reply] = (await once(sent.end(body), 'response')) as [IncomingMessage];
    return { status: reply.statusCode ?? 500, body: Buffer.concat(await reply.toArray()).toString() };
  } catch (error) {
    if (codeOf(error) === 'ECONNREFUSED' || codeOf(error) === 'ENOENT') return undefined;
    const cause = codeOf(error) === 'ABORT_ERR' ? 'it timed out' : messageOf(error);
    throw new Problem(
      'daemon_unresponsive',
      `The daemon (pid ${address.pid}) did not answer: ${cause}. See ${home.log}.`,
    );
  }
}
