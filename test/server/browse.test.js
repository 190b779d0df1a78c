import { expect, it } from 'vitest';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

async function library() {
  const app = world();
  const stumble = (day) =>
    story({ day }).runs('gh pr diff 1 --stat', { fails: 'unknown flag: --stat' }).runs('gh pr diff 1 --name-only');
  await app.learn(stumble(1), story({ day: 2 }).says('From now on, never edit the migrations.'), stumble(3));
  await app.api('POST /v1/lessons', { text: 'Deploy previews on Fridays', project: '/work/blog' });
  const browse = (input) => app.api('GET /v1/browse', input);
  const topics = async (input) =>
    (await browse(input)).lessons.map(({ text }) => /gh pr|Deploy|migrations/.exec(text)[0]);
  return { browse, topics };
}

it('sorts, filters, pages and counts', async () => {
  const { browse, topics } = await library();
  expect(await topics({})).toEqual(['gh pr', 'Deploy', 'migrations']);
  expect(await topics({ order: 'recent' })).toEqual(['Deploy', 'gh pr', 'migrations']);
  expect(await topics({ order: 'newest' })).toEqual(['Deploy', 'migrations', 'gh pr']);
  expect(await topics({ project: 'shop', kind: 'semantic' })).toEqual(['migrations']);
  expect(await browse({ offset: 2, limit: 5 })).toMatchObject({ lessons: [{ kind: 'semantic' }], total: 3 });
  expect(await browse({ status: 'retired' })).toEqual({ lessons: [], total: 0, byStatus: { active: 3 } });
});

it('finds by a half-typed word, by another form of a word, and by id', async () => {
  const { browse, topics } = await library();
  expect(await topics({ q: 'MIGRA' })).toEqual(['migrations']);
  expect(await topics({ q: 'when are we deploying?' })).toEqual(['Deploy']);
  const [{ id }] = (await browse({})).lessons;
  expect(await topics({ q: `#${id}` })).toEqual(['gh pr']);
  expect(await topics({ q: '" OR (*' })).toEqual([]);
});
