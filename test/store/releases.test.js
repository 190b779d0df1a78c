// What users stored with a release must open, whole, in every later one. Each release adds a database and never changes one:
//   SAIDONCE_SAVE_RELEASE=0.2.0 npx vitest run test/store/releases.test.js
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { openSqlite } from '../../src/home/sqlite.ts';
import { copyDatabase } from '../../src/store/backup.ts';
import { corrected, reflectingWorld } from '../support/reflection.js';
import { busyHistory, states } from '../support/stories.js';
import { world } from '../support/world.js';

const FOLDER = fileURLToPath(new URL('../fixtures/releases', import.meta.url));
const NEW_RELEASE = process.env.SAIDONCE_SAVE_RELEASE;

/** A better detector may reword or add a lesson. It may not lose one, its evidence or what the user did to it. */
async function keptIn(home) {
  const { sessions, userMessages, toolCalls } = await home.api('GET /v1/status', {});
  const lessons = (await home.lessons()).map(({ id, kind, origin, status, scope, pinned, text, guard, evidence }) => {
    const sources = evidence.map(({ session, uuid, at }) => ({ session, uuid, at }));
    return {
      id,
      kind,
      origin,
      status,
      scope,
      pinned,
      sources,
      mode: guard?.mode ?? null,
      ...(origin !== 'observed' && { text }),
    };
  });
  return { sessions, userMessages, toolCalls, lessons };
}

async function expectKept(home, { lessons, ...counts }) {
  const kept = await keptIn(home);
  expect(kept).toMatchObject(counts);
  expect(kept.lessons).toEqual(expect.arrayContaining(lessons));
  expect(JSON.stringify(kept)).not.toContain('Fridays');
}

/** Uses every kind of truth: a whole and a thinned trace, the journal's entries, deliveries and the ledger. */
async function saveRelease(version) {
  const { w: home, reflectOn } = await reflectingWorld();
  const said = 'Finance counts every basket price as integer cents';
  await home.learn(...busyHistory(), states('Never deploy on Fridays.', { day: 69 }));
  await reflectOn(corrected({ day: 71 }).says(`${said}.`), {
    semantic: [{ knowledge: said, cites: ['price as integer cents'] }],
  });
  const idOf = async (part) => (await home.lessons()).find(({ text }) => text.includes(part)).id;

  const { id } = await home.api('POST /v1/lessons', { text: 'Use pnpm, not npm', project: 'shop' });
  await home.api('PATCH /v1/guards/:id', { id, mode: 'deny' });
  await home.api('PATCH /v1/lessons/:id', {
    id: await idOf('totals include'),
    text: 'Totals include tax',
    pinned: true,
    scope: 'global',
  });
  await home.api('POST /v1/lessons/:id/undo', { id: await idOf('SQLite') });
  await home.api('POST /v1/import', {
    bundle: { format: 'saidonce-lessons', version: 1, global: [{ text: 'Write dates in UTC' }] },
  });
  await home.api('POST /v1/forget', { lesson: await idOf('Fridays') });
  await home.hook('SessionStart', { source: 'startup' });
  home.pass({ days: 2 });
  await home.sync();

  writeFileSync(join(FOLDER, `${version}.json`), `${JSON.stringify(await keptIn(home), null, 1)}\n`);
  await home.restart(() => {
    const db = openSqlite(home.home.database);
    copyDatabase(db, join(FOLDER, `${version}.db`));
    db.close();
  });
}

const saved = readdirSync(FOLDER).flatMap((name) => /^(.+)\.db$/.exec(name)?.[1] ?? []);

it.each([...new Set(['0.1.0', ...saved, ...(NEW_RELEASE ? [NEW_RELEASE] : [])])])(
  'opens the database of %s, and derives the same from it',
  async (version) => {
    if (!saved.includes(version) && version === NEW_RELEASE) await saveRelease(version);
    const expected = JSON.parse(readFileSync(join(FOLDER, `${version}.json`), 'utf8'));
    const home = world();
    await home.restart(() => copyFileSync(join(FOLDER, `${version}.db`), home.home.database));
    await expectKept(home, expected);

    await home.sync();
    await home.api('POST /v1/refold', {});
    await expectKept(home, expected);
    expect(await home.hook('SessionStart', { source: 'resume' })).not.toContain('Totals include tax');
    const call = {
      hook_event_name: 'PreToolUse',
      cwd: '/work/shop',
      tool_name: 'Bash',
      tool_input: { command: 'npm install' },
    };
    expect((await home.api('POST /v1/hook', call)).hookSpecificOutput.permissionDecision).toBe('deny');
  },
);
