import { expect, it } from 'vitest';
import { ENDPOINTS } from '../../src/core/api/index.ts';
import { world } from '../support/world.js';

/** The client owns the hook's payload, and the others take nothing that could be mistyped. */
const LENIENT = ['POST /v1/hook', 'POST /v1/hook/codex', 'POST /v1/sync', 'POST /v1/refold'];

it('refuses an unknown field wherever it could change what is done', async () => {
  const { api, lessons } = world();
  for (const route of Object.keys(ENDPOINTS).filter((each) => !each.startsWith('GET') && !LENIENT.includes(each))) {
    const { error } = ENDPOINTS[route].input.safeParse({ projekt: 'shop' });
    expect(error?.issues.map(({ code }) => code) ?? [], route).toContain('unrecognized_keys');
  }
  await expect(api('POST /v1/lessons', { text: 'Use tabs.', scop: 'global' })).rejects.toThrow(/scop.*scope/);
  expect(await lessons()).toEqual([]);
});
