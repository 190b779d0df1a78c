import { expect, it } from 'vitest';
import { states } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const find = async (home, q) => (await home.api('GET /v1/search', { q })).results.map(({ text }) => text);

it('does not answer a question by the words that frame it', async () => {
  const home = world();
  const rule = 'Fix one problem at a time.';
  await home.api('POST /v1/lessons', { text: rule });
  expect(await find(home, 'how did we fix the timezone problem')).toEqual([]);
  expect(await find(home, 'fix problem')).toEqual([rule]);
});

it('puts the more frequent of two like matches first', async () => {
  const home = world();
  const [once, often] = ['Never deploy on Fridays.', 'Always deploy from tags.'];
  await home.learn(states(once), ...[2, 3, 4].map((day) => states(often, { day })));
  expect((await find(home, 'deploy')).slice(0, 2)).toEqual([often, once]);
});

it('finds the same lessons for `query` and for the list: by their evidence, and by no part of a longer word', async () => {
  const home = world();
  const stumble = (day) =>
    story({ day }).runs('gh pr diff 1 --stat', { fails: 'unknown flag: --stat' }).runs('gh pr diff 1 --name-only');
  await home.learn(stumble(1), stumble(2), states('Always prefer tabs in husky scripts.', { day: 3 }));
  const { id } = (await home.lessons()).find(({ text }) => text.includes('tabs'));
  await home.api('PATCH /v1/lessons/:id', { id, text: 'Always prefer tabs.' });
  const listed = async (q) => (await home.api('GET /v1/browse', { q })).lessons.map(({ text }) => text);
  for (const [q, text] of [
    ['PR', 'gh pr'],
    ['husky', 'tabs'],
    ['pref', 'tabs'],
  ]) {
    expect(await listed(q)).toEqual([expect.stringContaining(text)]);
    expect(await find(home, q)).toEqual(expect.arrayContaining(await listed(q)));
  }
});
