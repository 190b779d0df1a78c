import { expect, it } from 'vitest';
import { states } from '../support/stories.js';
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
