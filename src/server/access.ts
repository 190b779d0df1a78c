import { timingSafeEqual } from 'node:crypto';
import type { FastifyRequest } from 'fastify';
import { Problem } from '../core/errors.ts';

const LOOPBACK_HOST = /^(?:localhost|127\.0\.0\.1)(?::(\d+))?$/i;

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

export function checkToken({ headers: { authorization = '' } }: FastifyRequest, { token }: Access): void {
  const [given, wanted] = [Buffer.from(authorization.replace(/^bearer +/i, 'Bearer ')), Buffer.from(`Bearer ${token}`)];
  if (given.length === wanted.length && timingSafeEqual(given, wanted)) return;
  throw new Problem('unauthorized', 'Send the token from daemon.json as "Authorization: Bearer TOKEN".', 401);
}
