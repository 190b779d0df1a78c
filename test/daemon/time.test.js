import { rmSync } from 'node:fs';
import { expect, it } from 'vitest';
import { openSqlite } from '../../src/home/sqlite.ts';
import { MIGRATIONS, migrate } from '../../src/store/migrate.ts';
import { merges } from '../../src/store/migrations/009-merges.ts';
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
  const at = new Date(Date.now() + 365 * 86_400_000).toISOString();
  const said = { id: 'a', uuid: 'a', at, cwd: '/work/shop', kind: 'words', via: 'prompt', text: NPM };
  await home.restart(() => {
    rmSync(home.home.database);
    const db = openSqlite(home.home.database);
    migrate(db, MIGRATIONS.slice(0, MIGRATIONS.indexOf(merges)));
    db.exec(`
      INSERT INTO files (path, session, thread, folder, first_at, last_at, size, modified_at, skipped, torn)
        VALUES ('shop/s.jsonl', 's', '', '/work/shop', '${at}', '${at}', 1, 1, 0, 0);
      INSERT INTO folders (path) VALUES ('/work/shop');
      INSERT INTO events (file, id, position, body) VALUES (1, 'a', 0, '${JSON.stringify(said)}')`);
    db.close();
  });
  await home.sync();
  expect(Date.parse((await home.lessons())[0].lastSeen)).toBeLessThanOrEqual(Date.now());
});

it('judges by their records whether freshly copied sessions have ended', async () => {
  const home = world();
  for (const session of [uneventful(inDays(-3)), uneventful(inDays(-0.001))])
    home.file(home.pathOf(session), session.text());
  expect(await home.sync()).toMatchObject({ sessions: 2, liveSessions: 1 });
});
