import fc from 'fast-check';
import { expect, it } from 'vitest';
import { claude } from '../../src/agents/claude/index.ts';
import { outputExcerpt } from '../../src/core/excerpt.ts';
import { redact } from '../../src/core/redact.ts';
import { SECRET_PATTERNS, TOKENS } from '../../src/core/secrets/shapes.ts';
import { growthOf, LINEAR } from '../support/growth.js';
import { SECRETS } from '../support/secrets.js';
import { story } from '../support/transcript.js';

it.each(SECRETS)('redacts $name, and only once', ({ secret, text }) => {
  const safe = redact(`before ${text} after`);
  expect(safe).not.toContain(secret);
  expect(safe).toMatch(/^before .*\[redacted\]/);
  expect(redact(safe)).toBe(safe);
});

it.each([...TOKENS, ...SECRET_PATTERNS.map(({ pattern }) => pattern)])('has a sample of %s', (pattern) => {
  expect(SECRETS.some(({ text }) => text.search(pattern) >= 0)).toBe(true);
});

it.each([
  'git checkout 3f2a91c07be1d2a4c5e6f708192a3b4c5d6e7f80',
  'Unexpected token: identifier',
  'const token = await fetchToken(user)',
  'password: string',
  'export GITHUB_TOKEN=$(gh auth token)',
  'api_key: ${{ secrets.API_KEY }}',
  'max_tokens: 4096',
  'pip install scikit-learn task-runner-with-a-long-name',
  'https://example.test:8080/a@b',
  'the token is invalid',
  'SORT_KEY=name',
])('leaves "%s" as it is', (text) => {
  expect(redact(text)).toBe(text);
});

it.each(SECRETS)('lets no cut expose $name', ({ secret, text }) => {
  for (let padding = 0; padding < 260; padding += 3) {
    const [near, far] = ['. '.repeat(padding), '.\n'.repeat(2000)];
    for (const output of [`${near}${text}\n${far}`, `${far}${text} ${near}`]) {
      expect(outputExcerpt(output, 500)).not.toMatch(new RegExp(`${secret.slice(0, 9)}|${secret.slice(-9)}`));
    }
  }
});

it('knows a secret by the name of the argument that holds it', () => {
  const session = story().uses('mcp__db__connect', { host: 'db', password: 'open sesame' }).session();
  expect(session.steps[0].input.options).toEqual({ host: 'db', password: '[redacted]' });
});

it('finds a secret among any other text', () => {
  const line = fc.string({ unit: 'grapheme' });
  const property = fc.property(
    line,
    fc.constantFrom(...SECRETS),
    line,
    (before, { secret, text }, after) => !redact(`${before}\n${text}\n${after}`).includes(secret),
  );
  fc.assert(property, { seed: 11, numRuns: 2000 });
});

const FRAGMENTS = [
  'a',
  ' ',
  '\n',
  '"',
  '-',
  '=',
  'token',
  'password=',
  'password: "',
  'api_key_',
  'token: a = ',
  'secret=$(',
  'login -p ',
  'echo ',
  '\\',
  'A_KEY=',
  'sk-',
  'eyJ',
  '://',
  'a:',
  '@',
  'Bearer ',
  'mysql ',
  '-----BEGIN PRIVATE KEY-----',
  '<system-reminder>',
  '\u001b[',
  '```\n',
  'Worth keeping: ',
  'error ',
];
const units = [
  ...FRAGMENTS,
  ...fc
    .sample(fc.array(fc.constantFrom(...FRAGMENTS), { minLength: 2, maxLength: 4 }), { seed: 3, numRuns: 25 })
    .map((parts) => parts.join('')),
];

it.each(units)('redacts and reads %j, repeated, in linear time', (unit) => {
  const growth = growthOf((size) => {
    const text = unit.repeat(size / unit.length);
    redact(text);
    for (const record of story().says(text).replies(text).runs(text, { fails: text }).records)
      claude.transcripts.eventsIn(JSON.stringify(record), { session: 's', openCalls: [] });
  }, 10_000);
  expect(growth).toBeLessThan(LINEAR);
});
