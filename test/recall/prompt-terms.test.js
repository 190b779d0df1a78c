import { expect, it } from 'vitest';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

it('matches a prompt whose words no lesson held when they were last looked up', async () => {
  const { api, hook, learn, pass } = world();
  const prompt = 'round the invoice totals';
  await learn(story().says('Never push to main.').replies('Understood.'));
  expect(await hook('UserPromptSubmit', { prompt })).not.toContain('invoice');

  await api('POST /v1/lessons', { text: 'Round invoice totals down.', cwd: '/work/shop' });
  // Long enough for it not to be told as news.
  pass({ days: 1 });
  expect(await hook('UserPromptSubmit', { session_id: 'later', prompt: 'hello' })).toBe('');
  expect(await hook('UserPromptSubmit', { session_id: 'later', prompt })).toContain('Round invoice totals down.');
});
