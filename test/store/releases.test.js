// What users stored with a release must open, whole, in every later one. Each release adds a database and never changes one:
//   SAIDONCE_SAVE_RELEASE=0.2.0 npx vitest run test/store/releases.test.js
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, it, vi } from 'vitest';
import { openSqlite } from '../../src/home/sqlite.ts';
import { copyDatabase } from '../../src/store/backup.ts';
import { doubtfulHistory } from '../support/doubtful.js';
import { corrected, reflectingWorld } from '../support/reflection.js';
import { busyHistory, states } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const FOLDER = fileURLToPath(new URL('../fixtures/releases', import.meta.url));
const NEW_RELEASE = process.env.SAIDONCE_SAVE_RELEASE;

async function keptIn(home) {
  const { sessions, userMessages, toolCalls } = await home.api('GET /v1/status', {});
  const lessons = (await home.lessons()).map((lesson) => {
    const { id, kind, origin, status, scope, pinned, text, guard, evidence, history } = lesson;
    const isSteered = history.some(({ reason }) => reason.startsWith('You '));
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
      ...((origin !== 'observed' || isSteered) && { text }),
      ...(isSteered && { steered: true, check: guard?.check ?? null }),
    };
  });
  return { sessions, userMessages, toolCalls, lessons };
}

/** A better detector may add, reword or retire a lesson. It may not lose one, its evidence or what the user did to it. */
async function expectKept(home, { lessons, ...counts }) {
  const kept = await keptIn(home);
  expect(kept).toMatchObject(counts);
  for (const lesson of lessons) {
    const now = await home.lesson(lesson.id);
    const isUnproved = !lesson.steered && now.status === 'retired' && now.history.at(-1).op === 'DELETE';
    const found = kept.lessons.find(({ id }) => id === lesson.id);
    expect(found).toMatchObject(isUnproved ? { ...lesson, status: 'retired' } : lesson);
  }
  expect(JSON.stringify(kept)).not.toContain('Fridays');
}

/** What the user then pins, rewords, keeps and enforces. The first three sessions get thinned. */
function steerable() {
  const lacks = (program, day) =>
    story({ day }).runs(`${program} stock.json`, { fails: `zsh: command not found: ${program}`, exitCode: 127 });
  return [
    story({ day: 25 })
      .runs('./invoice send --draft', { fails: 'Error: unknown flag: --draft' })
      .runs('./invoice send --preview', { prints: 'Invoice 7' }),
    lacks('jq', 26),
    story({ day: 27 }).answers('Which format should receipts use?', 'PDF', ['PDF', 'HTML']),
    lacks('tree', 66),
    story({ day: 67 })
      .says('Restyle the page')
      .uses('Edit', { file_path: '/work/shop/banner.css' }, { rejected: "don't use inline styles for the banner" }),
    states('Never force push.', { day: 68 }),
  ];
}

/** Uses every kind of truth: a whole and a thinned trace, the journal's entries, deliveries and the ledger. */
async function saveRelease(version) {
  const { w: home, reflectOn } = await reflectingWorld();
  const said = 'Finance counts every basket price as integer cents';
  await home.learn(...busyHistory(), states('Never deploy on Fridays.', { day: 69 }));
  await home.learn(...doubtfulHistory(), ...steerable());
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
  const steer = async (part, edit) => home.api('PATCH /v1/lessons/:id', { id: await idOf(part), ...edit });
  await steer('--draft', { pinned: true });
  await steer('`jq`', { text: 'There is no jq here: read JSON with node' });
  await steer('`tree`', { status: 'active' });
  await steer('banner', { status: 'active' });
  await steer('receipts', { pinned: true });
  await home.api('PATCH /v1/guards/:id', { id: await idOf('force'), mode: 'ask' });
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
    if (version === '0.1.0') expect((await home.api('GET /v1/status', {})).history).toBe('with-trace');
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

it('answers hooks from the old lessons while an upgrade derives them again, and says how far it is', async () => {
  const home = world();
  const upgrade = async () => (await home.api('GET /v1/progress', {})).upgrade;
  expect(await upgrade()).toBeUndefined();
  await home.restart(() => copyFileSync(join(FOLDER, '740bc6e.db'), home.home.database));
  const { tasks } = home.engine;
  const run = tasks.run.bind(tasks);
  const [shares, answers] = [[], new Set()];
  const call = { cwd: '/work/shop', tool_name: 'Bash', tool_input: { command: 'npm install' } };

  // Before each step of the work, which waits for these answers.
  vi.spyOn(tasks, 'run').mockImplementation(async (task, input) => {
    const share = await upgrade();
    if (share !== undefined) {
      const session_id = `during-${shares.push(share)}`;
      const briefing = await home.hook('SessionStart', { source: 'startup', session_id });
      const guard = await home.api('POST /v1/hook', { hook_event_name: 'PreToolUse', session_id, ...call });
      answers.add(`${briefing.includes('There is no jq here')} ${guard.hookSpecificOutput?.permissionDecision}`);
    }
    return run(task, input);
  });
  await home.sync();

  expect([...answers]).toEqual(['true deny']);
  expect(shares).toEqual(shares.toSorted((a, b) => a - b));
  expect([shares[0], shares.at(-1) > 0.9, await upgrade()]).toEqual([0, true, undefined]);
});
