import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { z } from 'zod';
import { ENDPOINTS } from '../../src/core/api/index.ts';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const description = (app = world()) => app.api('GET /v1/openapi.json', {});

it('describes every endpoint, and nothing else', async () => {
  const { paths } = await description();
  const routes = Object.entries(paths).flatMap(([path, methods]) =>
    Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace(/\{(\w+)\}/g, ':$1')}`),
  );
  expect(routes.sort()).toEqual(Object.keys(ENDPOINTS).sort());
});

it('is matched by the table of routes in docs/api.md', () => {
  const manual = readFileSync(new URL('../../docs/api.md', import.meta.url), 'utf8');
  const listed = [...manual.matchAll(/^\| `([A-Z]+ \/v1\/\S+)`/gm)].map(([, route]) => route);
  expect(listed.sort()).toEqual(Object.keys(ENDPOINTS).sort());
});

it('puts each input where a request carries it', async () => {
  const { paths } = await description();
  expect(paths['/v1/lessons/{id}'].get.parameters).toMatchObject([{ name: 'id', in: 'path', required: true }]);
  expect(paths['/v1/search'].get.parameters).toContainEqual({
    name: 'limit',
    in: 'query',
    required: false,
    schema: { type: 'integer', minimum: 1, maximum: 200, default: 10 },
  });
  const { parameters, requestBody } = paths['/v1/lessons'].post;
  expect(parameters).toEqual([]);
  expect(requestBody.content['application/json'].schema.required).toEqual(['text']);
});

it('fits what the daemon really answers', async () => {
  const app = world();
  const session = story()
    .says('From now on, always use pnpm, not npm.')
    .runs('gh pr diff 1 --stat', { fails: 'unknown flag: --stat' })
    .runs('gh pr diff 1 --name-only');
  await app.learn(session);
  const { paths, components } = await description(app);
  const plainReads = Object.entries(paths).filter(([, { get }]) => get?.parameters.every(({ required }) => !required));
  expect(plainReads.length).toBeGreaterThan(8);

  for (const [path, { get }] of plainReads) {
    const described = { ...get.responses[200].content['application/json'].schema, $defs: components.schemas };
    const schema = z.fromJSONSchema(
      JSON.parse(JSON.stringify(described).replaceAll('#/components/schemas/', '#/$defs/')),
    );
    expect(schema.safeParse(await app.api(`GET ${path}`, {})).error, path).toBeUndefined();
    expect(schema.safeParse([0]).success, path).toBe(false);
  }
});
