import { randomUUID } from 'node:crypto';
import type { InjectOptions } from 'fastify';
import type { ApiRequest } from '../core/api/request.ts';
import { type Engine, type EngineOptions, openEngine } from '../daemon/engine.ts';
import type { Answer } from '../home/ask-daemon.ts';
import type { Home } from '../home/paths.ts';
import { buildApp } from './app.ts';

export interface EmbeddedApp {
  engine: Engine;
  ask: (request: ApiRequest) => Promise<Answer>;
  close(): Promise<void>;
}

/** The daemon's own app inside a command, with no port, watcher or background job. The caller holds the lock. */
export function embedApp(home: Home, options?: EngineOptions): EmbeddedApp {
  const engine = openEngine(home, options);
  const token = randomUUID();
  const app = buildApp(engine, { token });
  return {
    engine,
    async ask({ method, url, body }) {
      await engine.resumed;
      const headers = { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) };
      const reply = await app.inject({ method: method as InjectOptions['method'], url, headers, payload: body });
      return { status: reply.statusCode, body: reply.body };
    },
    close: () => engine.close(),
  };
}
