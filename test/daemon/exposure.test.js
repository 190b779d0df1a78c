import { expect, it, onTestFinished } from 'vitest';
import { ENDPOINTS } from '../../src/core/api/index.ts';
import { openSqlite } from '../../src/home/sqlite.ts';
import { repositoryIn } from '../support/git.js';
import { corrected, KEY, reflectingWorld } from '../support/reflection.js';
import { wrongFlag } from '../support/stories.js';
import { world } from '../support/world.js';

/** The rest is derived from these, and a GET may bring it up to date. */
const TRUTH = ['events', 'journal', 'deliveries', 'announcements', 'reported', 'model_calls'];

it("gives the model's key to no GET, and lets none change what is kept or call the model", async () => {
  const { w, model, reflectOn } = await reflectingWorld();
  const { id } = await w.api('POST /v1/lessons', { text: 'Use pnpm, not npm', project: '/work/shop' });
  const session = corrected();
  await reflectOn(session, {});
  await w.learn(wrongFlag({ day: 2 }));
  const inputs = {
    'GET /v1/context': { cwd: '/work/shop' },
    'GET /v1/extraction': { session: session.id },
    'GET /v1/history': { q: 'pnpm' },
    'GET /v1/history/:id': { id: `${session.id}:1` },
    'GET /v1/search': { q: 'pnpm' },
    'GET /v1/sessions/:id': { id: session.id },
    'GET /v1/team': { cwd: repositoryIn(w, 'blog') },
  };
  const onlooker = openSqlite(w.home.database, { readonly: true });
  onTestFinished(() => onlooker.close());
  const traces = () => [model.requests.length, TRUTH.map((table) => onlooker.prepare(`SELECT * FROM ${table}`).all())];
  const before = traces();

  for (const route of Object.keys(ENDPOINTS).filter((each) => each.startsWith('GET '))) {
    const reply = await w.api(route, inputs[route] ?? (route.includes(':id') ? { id } : {}));
    await new Promise(setImmediate);
    expect(JSON.stringify(reply), route).not.toContain(KEY);
    expect(traces(), route).toEqual(before);
  }
});

it('refuses a request of over 64 MB, and says so', async () => {
  await expect(world().hook('UserPromptSubmit', { prompt: 'x'.repeat(64 * 2 ** 20) })).rejects.toMatchObject({
    status: 413,
    message: 'A request may hold at most 64 MB.',
  });
});
