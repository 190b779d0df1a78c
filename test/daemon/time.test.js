import { expect, it } from 'vitest';
import { MIGRATIONS } from '../../src/store/migrate.ts';
import { states, uneventful } from '../support/stories.js';
import { dayFromNow } from '../support/transcript.js';
import { world } from '../support/world.js';

const inDays = (days) => ({ day: dayFromNow(days) });
const [PNPM, NPM] = ['Use pnpm, not npm.', 'Use npm, not pnpm.'];
const active = async (home) => (await home.lessons({ status: 'active' })).map(({ text }) => text);

it('does not let a session from the future age the other lessons', async () => {
  const home = world();
  await home.learn(states(PNPM, inDays(-0.01)));
  const [before] = await home.lessons();
  await home.learn(uneventful(inDays(365)));
  expect((await home.lessons())[0].confidence).toBeCloseTo(before.confidence);
  home.pass({ minutes: 20 });
  expect(await home.sync()).toMatchObject({ liveSessions: 0 });
});

it('lets a rule that is stated later overrule one from the future, also when that is read again', async () => {
  const home = world();
  await home.learn(states(NPM, inDays(365)));
  home.pass({ days: 2 });
  await home.learn(states(PNPM, inDays(1)));
  expect(await active(home)).toEqual([PNPM]);

  await home.restart(() => home.sql('UPDATE files SET checkpoint = NULL, size = -1'));
  await home.sync();
  expect(await active(home)).toEqual([PNPM]);
});

it.each([
  [NPM, PNPM],
  [PNPM, NPM],
])('keeps the order within a session from the future: %s %s', async (first, last) => {
  const home = world();
  await home.learn(states(first, inDays(365)).says(last, { uuid: '0' }));
  expect(await active(home)).toEqual([last]);
});

it('brings back what an earlier release stored from the future', async () => {
  const home = world();
  home.pass({ days: 400 });
  await home.learn(states(NPM, inDays(365)));
  await home.restart(() =>
    home.sql(MIGRATIONS.find((each) => each.includes('TABLE merges')).replace('TABLE', 'TABLE IF NOT EXISTS')),
  );
  await home.api('POST /v1/refold', {});
  expect(Date.parse((await home.lessons())[0].lastSeen)).toBeLessThanOrEqual(Date.now());
});

it('judges by their records whether freshly copied sessions have ended', async () => {
  const home = world();
  for (const session of [uneventful(inDays(-3)), uneventful(inDays(-0.001))])
    home.file(home.pathOf(session), session.text());
  expect(await home.sync()).toMatchObject({ sessions: 2, liveSessions: 1 });
});
