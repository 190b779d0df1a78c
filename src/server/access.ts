import { timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { Problem } from '../core/errors.ts';

const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1)(?::(\d+))?$/i;

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The route needs no token, because it gives out nothing of the user's. */
    isOpen?: boolean;
  }
}

export interface Access {
  token: string;
  /** The port that we listen on, once we do. */
  port?: number;
}

/** Refuses other sites' pages, which reach loopback by rebinding their own name or by asking across origins. */
export function checkSite({ headers: { host = '', origin } }: FastifyRequest, { port }: Access): void {
  const [isLoopback, hostPort] = LOOPBACK_HOST.exec(host) ?? [];
  if (!isLoopback || (hostPort && port && Number(hostPort) !== port)) {
    throw new Problem('foreign_host', 'The Host header must be 127.0.0.1 or localhost, with our port.', 403);
  }
  if (origin !== undefined && origin !== `http://127.0.0.1:${port}` && origin !== `http://localhost:${port}`) {
    throw new Problem('foreign_origin', 'Requests from other web pages are refused.', 403);
  }
}

export function isSameSecret(given: string, wanted: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(wanted)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Empty when the request carries none. */
export const bearerOf = ({ headers: { authorization = '' } }: FastifyRequest): string =>
  /^bearer +(\S+)$/i.exec(authorization)?.[1] ?? '';

/** Takes the daemon's own token, or one that a signed-in page was given. */
export function checkToken(request: FastifyRequest, { token }: Access, isPageToken: (given: string) => boolean): void {
  const given = bearerOf(request);
  if (isSameSecret(given, token) || isPageToken(given)) return;
  throw new Problem('unauthorized', 'Send the token from daemon.json as "Authorization: Bearer TOKEN".', 401);
}
