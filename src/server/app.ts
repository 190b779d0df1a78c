import Fastify, { type FastifyInstance, type FastifyReply, type FastifyRequest } from 'fastify';
import type { Parsed, Route } from '../core/api/index.ts';
import { codeOf, messageOf, Problem } from '../core/errors.ts';
import { describeInvalid, IN_PLAIN_WORDS } from '../core/invalid.ts';
import { didYouMean } from '../core/nearest.ts';
import { redact } from '../core/redact.ts';
import { REVIEW_MCP_PATH } from '../core/review-skill.ts';
import { clip } from '../core/text.ts';
import type { Engine } from '../daemon/engine.ts';
import { isReplaced, REPLACED } from '../home/package.ts';
import { type Access, checkSite, checkToken } from './access.ts';
import { HANDLERS, type Handler, SERVED } from './routes.ts';
import { Passes, registerWeb } from './web.ts';

const MAX_BODY_BYTES = 64 * 1024 * 1024;
const MAX_ROUTE_CHARS = 200;
/** Every session's hooks wait while one is parsed. */
const MAX_HOOK_BYTES = 1_500_000;
const RPC_PARSE_ERROR = -32700;
const UNREAD = Symbol('A hook that is too large to answer in time');

/** The length is asked first, because counting the bytes of a huge text takes long too. */
const isTooLargeHook = ({ routeOptions }: FastifyRequest, text: string): boolean =>
  routeOptions.url?.startsWith('/v1/hook') === true &&
  (text.length > MAX_HOOK_BYTES || Buffer.byteLength(text) > MAX_HOOK_BYTES);

function parseBody(text: string): unknown {
  try {
    return text.trim() ? JSON.parse(text.trim()) : {};
  } catch {
    throw new Problem('invalid_json', 'The body is not valid JSON.', 400);
  }
}

function inputOf({ method, params, query, body = {} }: FastifyRequest): object {
  // `?project=&cursor=` names no project and no cursor.
  const given =
    method === 'GET' ? Object.fromEntries(Object.entries(query ?? {}).filter(([, value]) => value !== '')) : body;
  if (typeof given !== 'object' || given === null || Array.isArray(given))
    throw new Problem('invalid_request', 'The body must be a JSON object.', 400);
  return { ...given, ...(params as object) };
}

function register<Of extends Route>(app: FastifyInstance, engine: Engine, route: Of): void {
  const [method = '', url = ''] = route.split(' ');
  const handle = HANDLERS[route] as Handler<Of>;
  const { input } = SERVED[route];
  app.route({
    method,
    url,
    handler: async (request) => {
      if (request.body === UNREAD) return {};
      const parsed = input.safeParse(inputOf(request), IN_PLAIN_WORDS);
      if (!parsed.success)
        throw new Problem('invalid_request', describeInvalid(parsed.error, Object.keys(input.shape)), 400);
      return handle(engine, parsed.data as Parsed<Of>, request.headers);
    },
  });
}

/** The SDK is loaded by the first request, so a daemon that gets none never pays for it. */
function registerMcp(app: FastifyInstance, engine: Engine): void {
  function errorHandler(error: unknown, _: FastifyRequest, reply: FastifyReply): void {
    if (codeOf(error) !== 'invalid_json') throw error;
    void reply
      .code(400)
      .send({ jsonrpc: '2.0', id: null, error: { code: RPC_PARSE_ERROR, message: messageOf(error) } });
  }
  const servers = {
    '/v1/mcp': async () => (await import('./mcp.ts')).serverFor(engine),
    [REVIEW_MCP_PATH]: async () => (await import('./mcp-review.ts')).reviewServerFor(engine),
  };
  for (const [url, serverOf] of Object.entries(servers)) {
    app.post(url, { errorHandler }, async (request) => (await import('./mcp.ts')).answerMcp(await serverOf(), request));
    app.route({
      method: ['GET', 'DELETE'],
      url,
      handler: (_, reply) => {
        reply.header('allow', 'POST');
        throw new Problem('method_not_allowed', 'This MCP server keeps no sessions and opens no streams.', 405);
      },
    });
  }
}

function problemOf(error: unknown, engine: Engine): Problem {
  if (error instanceof Problem) return error;
  const status = error instanceof Error && 'statusCode' in error ? Number(error.statusCode) : 500;
  if (status === 413)
    return new Problem('too_large', `A request may hold at most ${MAX_BODY_BYTES / 2 ** 20} MB.`, status);
  if (status < 500) return new Problem('invalid_request', messageOf(error), status);
  if (isReplaced()) return new Problem('outdated_daemon', REPLACED, 503);
  engine.log(error instanceof Error ? (error.stack ?? error.message) : String(error));
  return new Problem('internal_error', `${redact(messageOf(error))} (see ${engine.home.log})`);
}

/** zod checks every request, so fastify's own schema compilers are never loaded. */
function noCompiler(): never {
  throw new Error('Routes take their schemas from core/api.');
}

/** Builds the API without opening a port. */
export function buildApp(engine: Engine, access: Access): FastifyInstance {
  function answerError(error: unknown, _: FastifyRequest, reply: FastifyReply): void {
    const { status, code, message } = problemOf(error, engine);
    void reply.code(status).send({ code, message });
  }
  const app = Fastify({
    frameworkErrors: answerError,
    bodyLimit: MAX_BODY_BYTES,
    schemaController: { compilersFactory: { buildValidator: noCompiler, buildSerializer: noCompiler } },
  });
  // curl calls JSON a form unless it is told otherwise, and the token already keeps forms out.
  app.removeAllContentTypeParsers();
  app.addContentTypeParser('*', { parseAs: 'string' }, async (request: FastifyRequest, text: string) =>
    isTooLargeHook(request, text) ? UNREAD : parseBody(text),
  );

  const passes = new Passes(engine.now);
  app.addHook('onRequest', async (request) => {
    checkSite(request, access);
    if (!request.routeOptions.config.isOpen) checkToken(request, access, (given) => passes.admits(given));
  });
  app.setErrorHandler(answerError);
  app.setNotFoundHandler(({ method, url }) => {
    const route = clip(`${method} ${url.split('?')[0]}`, MAX_ROUTE_CHARS);
    throw new Problem('route_not_found', `There is no route ${route}.${didYouMean(route, Object.keys(SERVED))}`, 404);
  });

  for (const route of Object.keys(SERVED) as Route[]) register(app, engine, route);
  app.get('/v1/openapi.json', async () => (await import('./openapi.ts')).describeApi(access.port));
  registerMcp(app, engine);
  registerWeb(app, engine, passes);
  return app;
}
