import type { ServerResponse } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { Problem } from '../core/errors.ts';
import { PAGE_ROUTES } from '../core/page.ts';
import type { Engine } from '../daemon/engine.ts';
import { readBytes } from '../home/files.ts';
import { inPackage } from '../home/package.ts';
import { bearerOf } from './access.ts';
import type { Passes } from './web-passes.ts';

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

function registerFiles(app: FastifyInstance): void {
  for (const { url, name, type } of FILES) {
    app.get(url, { config: { isOpen: true } }, (_, reply) => {
      const content = readBytes(inPackage(`dist/web/${name}`));
      if (!content) throw new Problem('page_not_built', 'The page has not been built. Run `npm run build`.');
      return reply.headers(HEADERS).type(type).send(content);
    });
  }
}

function registerSignIn(app: FastifyInstance, passes: Passes): void {
  app.post(PAGE_ROUTES.code, () => ({ code: passes.issueCode() }));
  app.post(PAGE_ROUTES.signIn, { config: { isOpen: true }, bodyLimit: 2 }, (request) => {
    const token = passes.exchange(bearerOf(request));
    if (!token) throw new Problem('unauthorized', 'This link has been used, or has expired.', 401);
    return { token };
  });
}

/** Writes a line to each open page whenever there is something new. With no page open it costs nothing. */
function registerChanges(app: FastifyInstance, { learner }: Engine): void {
  const pages = new Set<ServerResponse>();
  learner.on('changed', () => {
    for (const page of pages) if (!page.writableNeedDrain) page.write('changed\n');
  });
  app.get(PAGE_ROUTES.changes, { exposeHeadRoute: false }, (_, reply) => {
    const page = reply.hijack().raw;
    page.writeHead(200, { ...HEADERS, 'content-type': 'text/plain' }).flushHeaders();
    pages.add(page.on('close', () => pages.delete(page)));
  });
}

export function registerWeb(app: FastifyInstance, engine: Engine, passes: Passes): void {
  registerFiles(app);
  registerSignIn(app, passes);
  registerChanges(app, engine);
}
