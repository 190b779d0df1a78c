import { randomBytes } from 'node:crypto';
import type { ServerResponse } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { Problem } from '../core/errors.ts';
import { CODE_MINUTES, PAGE_ROUTES } from '../core/page.ts';
import type { Engine } from '../daemon/engine.ts';
import { readBytes } from '../home/files.ts';
import { inPackage } from '../home/package.ts';
import { bearerOf, isSameSecret } from './access.ts';

const MAX_KEPT = 32;

const newSecret = (): string => randomBytes(32).toString('base64url');

/**
 * What lets a browser in: a code that works once, and the token that it is exchanged for. Both live only in memory,
 * so a page that goes on knocking after the daemon has stopped gives nothing away to whoever takes the port.
 */
export class Passes {
  readonly #now: () => number;
  #codes: { code: string; expiresAt: number }[] = [];
  #tokens: string[] = [];

  constructor(now: () => number) {
    this.#now = now;
  }

  issueCode(): string {
    const code = newSecret();
    this.#codes = [{ code, expiresAt: this.#now() + CODE_MINUTES * 60_000 }, ...this.#codes].slice(0, MAX_KEPT);
    return code;
  }

  /** Undefined for a code that is unknown, spent or too old. */
  exchange(given: string): string | undefined {
    const issued = this.#codes.find(({ code }) => isSameSecret(given, code));
    this.#codes = this.#codes.filter((each) => each !== issued);
    if (!issued || issued.expiresAt < this.#now()) return undefined;
    const token = newSecret();
    this.#tokens = [token, ...this.#tokens].slice(0, MAX_KEPT);
    return token;
  }

  admits(given: string): boolean {
    return this.#tokens.some((token) => isSameSecret(given, token));
  }
}

/** All that is served, so no request can name a path. */
const FILES = [
  { url: '/', name: 'index.html', type: 'text/html; charset=utf-8' },
  { url: '/index.js', name: 'index.js', type: 'text/javascript; charset=utf-8' },
  { url: '/index.css', name: 'index.css', type: 'text/css; charset=utf-8' },
  { url: '/icon.svg', name: 'icon.svg', type: 'image/svg+xml' },
];

const HEADERS = {
  // Trusted types make the browser refuse any text as markup, even if our own code were to ask for that.
  'content-security-policy': [
    "default-src 'none'",
    "script-src 'self'",
    "style-src 'self'",
    "img-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; '),
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
};

export function registerWeb(app: FastifyInstance, { learner, contexts }: Engine, passes: Passes): void {
  for (const { url, name, type } of FILES) {
    app.get(url, { config: { isOpen: true } }, (_, reply) => {
      const content = readBytes(inPackage(`dist/web/${name}`));
      if (!content) throw new Problem('page_not_built', 'The page has not been built. Run `npm run build`.');
      return reply.headers(HEADERS).type(type).send(content);
    });
  }

  app.post(PAGE_ROUTES.code, () => ({ code: passes.issueCode() }));
  app.post(PAGE_ROUTES.signIn, { config: { isOpen: true }, bodyLimit: 2 }, (request) => {
    const token = passes.exchange(bearerOf(request));
    if (!token) throw new Problem('unauthorized', 'This link has been used, or has expired.', 401);
    return { token };
  });

  // Writes a line to each open page whenever there is something new. With no page open it costs nothing.
  const pages = new Set<ServerResponse>();
  function announce(): void {
    for (const page of pages) if (!page.writableNeedDrain) page.write('changed\n');
  }
  learner.on('changed', announce);
  contexts.on('logged', announce);
  app.get(PAGE_ROUTES.changes, { exposeHeadRoute: false }, (_, reply) => {
    const page = reply.hijack().raw;
    page.writeHead(200, { ...HEADERS, 'content-type': 'text/plain' }).flushHeaders();
    pages.add(page.on('close', () => pages.delete(page)));
  });
}
