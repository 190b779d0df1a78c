import type { IncomingHttpHeaders } from 'node:http';
import { DEFAULT_AGENT } from '../agents/index.ts';
import { ENDPOINTS, type Output, type Parsed, type Route } from '../core/api/index.ts';
import { EVERYWHERE } from '../core/project.ts';
import type { Engine } from '../daemon/engine.ts';

/** The endpoints, with the agent's own schemas for its hooks. */
export const SERVED = {
  ...ENDPOINTS,
  'POST /v1/hook': { ...ENDPOINTS['POST /v1/hook'], ...DEFAULT_AGENT.hooks.schemas },
};

export type Handler<Of extends Route> = (
  engine: Engine,
  input: Parsed<Of>,
  headers: IncomingHttpHeaders,
) => Output<Of> | Promise<Output<Of>>;

/** One handler for each route of a group of endpoints. */
export type Handlers<Group> = { [Of in keyof Group & Route]: Handler<Of> };

/** The id of the project that a request is about, or `EVERYWHERE`. */
export function projectOf({ projects }: Engine, input: { project?: string; cwd?: string }): string {
  return projects.choose(input)?.id ?? EVERYWHERE;
}
