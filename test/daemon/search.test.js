import { expect, it } from 'vitest';
import { world } from '../support/world.js';

async function searchAmong(texts) {
  const home = world();
  for (const text of texts) await home.api('POST /v1/lessons', { text, project: '/work/shop' });
  return async (q) => (await home.api('GET /v1/search', { q })).results.map(({ text }) => text);
}

it('does not answer a question by the words that frame it', async () => {
  const rule = 'Fix one problem at a time.';
  const find = await searchAmong([rule]);
  expect(await find('how did we fix the timezone problem')).toEqual([]);
  expect(await find('fix problem')).toEqual([rule]);
});

it('puts one rare word of the query before two common ones', async () => {
  const rare = 'Run kustomize from the top folder.';
  const common = ['Sort', 'Comment', 'Validate', 'Encrypt', 'Version', 'Review', 'Shorten', 'Indent', 'Rename'].map(
    (verb) => `${verb} config files.`,
  );
  const find = await searchAmong([...common, rare]);
  expect((await find('kustomize config file'))[0]).toBe(rare);
});
