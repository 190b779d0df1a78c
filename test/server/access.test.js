import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { describe, expect, it } from 'vitest';
import { ENDPOINTS } from '../../src/core/api/index.ts';
import { CODE_MINUTES, PAGE_ROUTES } from '../../src/core/page.ts';
import { buildApp } from '../../src/server/app.ts';
import { world } from '../support/world.js';

const TOKEN = 'the-token-of-this-test';
const PORT = 4321;
const OURS = { host: `127.0.0.1:${PORT}`, authorization: `Bearer ${TOKEN}` };
const PAGE_FILES = ['/', '/index.js', '/index.css', '/icon.svg'];

/** The app, with every route that fastify was given, wherever it was registered. */
function guardedApp() {
  const product = world();
  const routes = [];
  const collect = ({ fastify }) =>
    fastify.addHook('onRoute', ({ method, url }) => routes.push(...[method].flat().map((each) => `${each} ${url}`)));
  subscribe('fastify.initialization', collect);
  const app = buildApp(product.engine, { token: TOKEN, port: PORT });
  unsubscribe('fastify.initialization', collect);

  function ask(route, headers) {
    const [method, url] = route.split(' ');
    const sent = Object.entries({ ...OURS, ...headers }).filter(([, value]) => value !== undefined);
    return app.inject({ method, url: url.replace(/:\w+/g, '1'), headers: Object.fromEntries(sent) });
  }
  async function routesAnswering(headers, status) {
    const replies = await Promise.all(routes.map((route) => ask(route, headers)));
    return routes.filter((_, index) => replies[index].statusCode === status);
  }
  return { routes, ask, routesAnswering, pass: (time) => product.pass(time) };
}

it('walks the routes of the API, MCP and the page', () => {
  const others = ['POST /v1/mcp', 'GET /v1/openapi.json', 'GET /', `GET ${PAGE_ROUTES.changes}`];
  expect(guardedApp().routes).toEqual(expect.arrayContaining([...Object.keys(ENDPOINTS), ...others]));
});

it.each([
  ['no token', undefined],
  ['an empty token', 'Bearer '],
  ['a wrong token', `Bearer ${'x'.repeat(TOKEN.length)}`],
  ['the start of the token', `Bearer ${TOKEN.slice(0, -1)}`],
  ['the token and more', `Bearer ${TOKEN}x`],
  ['another scheme', `Basic ${TOKEN}`],
])("gives only the page's own files for %s", async (_, authorization) => {
  const { routes, routesAnswering } = guardedApp();
  const guarded = routes.filter((route) => !PAGE_FILES.includes(route.split(' ')[1]));
  expect(await routesAnswering({ authorization }, 401)).toEqual(guarded);
});

it.each([
  { host: 'shop.example' },
  { host: `127.0.0.1.shop.example:${PORT}` },
  { host: `127.0.0.1:${PORT + 1}` },
  { origin: 'https://shop.example' },
  { origin: `http://localhost:${PORT + 1}` },
  { origin: `https://127.0.0.1:${PORT}` },
  { origin: 'null' },
])('refuses every route to %o, even with the token', async (headers) => {
  const { routes, routesAnswering } = guardedApp();
  expect(await routesAnswering(headers, 403)).toEqual(routes);
});

it.each([
  ['GET /v1/%zz', 400, 'invalid_request', 'not a valid url'],
  ['GET /v1/sync', 404, 'route_not_found', 'Did you mean "POST /v1/sync"?'],
  ['POST /v1/hook', 400, 'invalid_request', '"hook_event_name": It is missing.'],
])('answers %s with a code and a message', async (route, status, code, message) => {
  const reply = await guardedApp().ask(route);
  expect([reply.statusCode, reply.json()]).toEqual([status, { code, message: expect.stringContaining(message) }]);
});

it('answers our own page and a plain client, and invites no other origin', async () => {
  const { ask } = guardedApp();
  for (const headers of [{}, { host: `localhost:${PORT}`, origin: `http://localhost:${PORT}` }]) {
    const reply = await ask('GET /v1/status', headers);
    expect(reply.statusCode).toBe(200);
    expect(Object.keys(reply.headers).filter((name) => /^(access-control|set-cookie)/.test(name))).toEqual([]);
  }
  expect((await ask('GET /v1/nothing', { authorization: undefined })).statusCode).toBe(401);
});

describe('a sign-in code', () => {
  const bearing = (secret) => ({ authorization: `Bearer ${secret}` });
  const codeFrom = async (ask) => (await ask(`POST ${PAGE_ROUTES.code}`)).json().code;
  const signIn = (ask, code) => ask(`POST ${PAGE_ROUTES.signIn}`, bearing(code));

  it("is no token, and buys once a token that is not the daemon's", async () => {
    const { ask } = guardedApp();
    const code = await codeFrom(ask);
    expect((await ask('GET /v1/status', bearing(code))).statusCode).toBe(401);
    const { token } = (await signIn(ask, code)).json();
    expect(token).not.toBe(TOKEN);
    expect((await ask('GET /v1/status', bearing(token))).statusCode).toBe(200);
    expect((await signIn(ask, code)).statusCode).toBe(401);
    expect((await guardedApp().ask('GET /v1/status', bearing(token))).statusCode).toBe(401);
  });

  it('expires', async () => {
    const { ask, pass } = guardedApp();
    const code = await codeFrom(ask);
    pass({ minutes: CODE_MINUTES + 0.1 });
    expect((await signIn(ask, code)).statusCode).toBe(401);
  });
});
