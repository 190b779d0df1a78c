import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { openSqlite } from '../../src/home/sqlite.ts';
import { backupPath } from '../../src/store/backup.ts';
import { checks, forgetExactly } from '../support/forgetting.js';
import { answerAll } from '../support/reflection.js';
import { states, uneventful, wrongFlag } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const RULE = 'Never deploy the zanzibar service on Fridays.';
const forget = (home, target) => home.api('POST /v1/forget', target);
const preview = (home, target) => home.api('POST /v1/forget/preview', target);
const textsOf = async (home) => (await home.lessons()).map(({ text }) => text);
const idOf = async (home, part) => (await home.lessons()).find(({ text }) => text.includes(part)).id;

/** Has every transcript read again from its start, as after a rewrite. */
async function rescan(home, ...stories) {
  for (const told of stories) home.file(home.pathOf(told), `\n${told.text()}`);
  await home.sync();
  await home.api('POST /v1/refold', {});
}

describe('a forgotten lesson', () => {
  it('is gone from every byte of our home, wherever it was repeated, and stays gone', async () => {
    const home = world();
    const stated = uneventful()
      .record({ type: 'queue-operation', uuid: undefined, operation: 'enqueue', content: RULE })
      .says(RULE);
    const echoed = uneventful({ day: 2 }).replies(`As you said: ${RULE.toLowerCase()} [#1]`);
    await home.learn(stated, echoed);
    await home.api('PATCH /v1/lessons/:id', { id: 1, text: 'Keep zanzibar releases away from Fridays' });
    await home.api('POST /v1/lessons', { text: RULE, project: 'shop' });
    await home.engine.learner.rescan();
    expect(existsSync(backupPath(home.home.database))).toBe(true);

    expect(await forget(home, { lesson: 1 })).toEqual({ lessons: 1, sessions: 0 });
    expect(home.filesHolding('zanzibar')).toEqual([]);

    const fork = story({ day: 3 });
    fork.records.push(...stated.records);
    await rescan(home, stated, echoed, fork.runs('ls'));
    expect(await home.lessons()).toEqual([]);
    expect(home.filesHolding('zanzibar')).toEqual([]);
    await expect(home.lesson(1)).rejects.toThrow('There is no lesson #1');
  });

  it('is gone from an old session whose transcript was deleted', async () => {
    const home = world();
    await home.learn(states(RULE), uneventful({ day: 60 }));
    home.pass({ days: 2 });
    await home.sync();
    rmSync(home.home.projects, { recursive: true });
    await forget(home, { lesson: 1 });
    expect(home.filesHolding('zanzibar')).toEqual([]);
  });

  it('is not said to be gone while another program reads the database, and goes with the next restart', async () => {
    const home = world();
    await home.learn(states(RULE));
    const reader = openSqlite(home.home.database, { readonly: true }).exec('BEGIN; SELECT count(*) FROM events');
    await expect(forget(home, { lesson: 1 })).rejects.toThrow(/It is forgotten, but .* another program reads/);
    reader.close();
    await home.restart();
    expect([await home.lessons(), home.filesHolding('zanzibar')]).toEqual([[], []]);
  });

  it('leaves the other rule of its message, its opposite, and its twin in another project', async () => {
    const home = world();
    const opposite = 'remember: never use hard tabs';
    await home.learn(
      states('Always squash commits. Use hard tabs, always.'),
      states('remember: use hard tabs', { day: 2 }),
      states(opposite, { day: 3 }),
      states('remember: use hard tabs', { folder: '/work/blog' }),
    );
    const [{ id }] = (await home.lessons({ project: 'shop' })).filter(({ text }) => /^use hard tabs/i.test(text));
    await forget(home, { lesson: id });
    expect((await home.lessons()).map(({ project, text }) => `${project}: ${text}`).sort()).toEqual([
      'blog: use hard tabs',
      'shop: Always squash commits.',
      'shop: never use hard tabs',
    ]);
  });

  it('leaves the other rules of a list, though its own line stands nowhere in the message', async () => {
    const home = world();
    const told = states('Things that you should never do:\n\n1. deploy zanzibar on Fridays\n2. commit to main');
    await home.learn(told);
    const other = await home.lesson(await idOf(home, 'commit to main'));
    await forget(home, { lesson: await idOf(home, 'zanzibar') });
    await rescan(home, told);
    expect(await home.lessons()).toMatchObject([{ id: other.id, text: other.text, status: other.status }]);
    expect(home.filesHolding('zanzibar')).toEqual([]);

    await forget(home, { session: told.id });
    expect(home.filesHolding('commit to main')).toEqual([]);
  });

  it('may be a pitfall, whose calls still count', async () => {
    const home = world();
    const told = wrongFlag().says(RULE);
    await home.learn(told);
    await forget(home, { lesson: await idOf(home, '--csv') });
    await rescan(home, told);
    expect(await textsOf(home)).toEqual([RULE]);
    expect(await home.sync()).toMatchObject({ toolCalls: 2 });
    expect(home.filesHolding('--csv')).toEqual([]);
  });

  it('is learned anew, under a new id, when the user says it again', async () => {
    const home = world();
    const told = states(RULE);
    await home.learn(told);
    await forget(home, { lesson: 1 });
    await home.learn(told.says(RULE));
    expect(await home.lessons()).toMatchObject([{ id: 2, text: RULE }]);
  });
});

describe('the other lessons', () => {
  it('stay, pinned or not, when one holds the forgotten words and came from the same message', async () => {
    const home = world();
    const longer = 'Never deploy the zanzibar service on Fridays without the release captain.';
    await home.learn(states(`${RULE} Always squash commits.`));
    const lesson = await idOf(home, 'zanzibar');
    const { id } = await home.api('POST /v1/lessons', { text: longer, scope: 'global' });
    for (const each of [id, await idOf(home, 'squash')])
      await home.api('PATCH /v1/lessons/:id', { id: each, pinned: true });

    const { lessons, others } = await forgetExactly(home, { lesson });
    expect(lessons).toMatchObject([{ id: lesson }]);
    expect(others).toContainEqual({ id, text: longer, note: 'says the same words, and keeps them' });
    expect(await home.lessons()).toMatchObject([{ pinned: true }, { pinned: true }]);
  });

  it.each([
    ['lose the forgotten words from their quotes', [], '… so finance counts in cents'],
    [
      'keep their quotes whole when another lesson says those words anyway',
      ['Retry a request twice on Mondays, when the zanzibar box is slow'],
      'The zanzibar box is slow so finance counts in cents',
    ],
  ])('%s', async (_, added, quote) => {
    const home = world();
    const said = 'The zanzibar box is slow so finance counts in cents';
    await home.learn(states(said));
    await answerAll(home, 'listen', { heard: [{ quote: said, text: 'Prices are cents.' }] });
    const { id } = await home.api('POST /v1/lessons', { text: 'The zanzibar box is slow', project: 'shop' });
    for (const text of added) await home.api('POST /v1/lessons', { text, scope: 'global' });
    await forgetExactly(home, { lesson: id });
    expect(await home.lesson(await idOf(home, 'Prices'))).toMatchObject({ evidence: [{ quote }] });
  });

  it('keep their quotes, though the call that they quote is erased', async () => {
    const home = world();
    const both = (day) =>
      checks(story({ day }).says('Go on'), 'just lint --fix', 'just test --wide').runs('just deploy --dry');
    const stumbles = (day) =>
      story({ day })
        .says('Go on')
        .edits('src/cart.ts')
        .runs('just lint --csv', { fails: 'Error: unknown flag: --csv' })
        .runs('just lint --fix')
        .runs('just test --wide');
    await home.learn(...[1, 2].map(both), ...[3, 4].map(stumbles));
    const [pitfall] = await home.lessons({ kind: 'gotcha' });
    const [workflow] = await home.lessons({ kind: 'procedural' });
    expect(await forgetExactly(home, { lesson: workflow.id })).toMatchObject({
      lessons: [{ id: workflow.id }],
      others: [],
    });
    expect(await home.lesson(pitfall.id)).toMatchObject({ evidence: pitfall.evidence, status: pitfall.status });
  });

  it('do not come back when the rule that had ended them goes, until the user says so', async () => {
    const home = world();
    await home.learn(states('Always use tabs in this repo.'), states('Never use tabs in this repo.', { day: 2 }));
    const { others } = await forgetExactly(home, { lesson: 2 });
    expect(others).toMatchObject([{ id: 1, note: 'stays superseded, though the reason for that goes' }]);
    expect(await home.api('POST /v1/lessons/:id/undo', { id: 1 })).toMatchObject({ status: 'active' });
  });
});

it('leaves no twin of a workflow, from the sessions that did the job another way', async () => {
  const home = world();
  const way = (day, ...commands) => checks(story({ day }).says('Go on'), ...commands);
  await home.learn(
    ...[1, 2, 3, 4].map((day) => way(day, 'just lint', 'just test')),
    ...[5, 6, 7].map((day) => way(day, 'just typecheck', 'just build')),
  );
  expect(await textsOf(home)).toEqual([expect.stringContaining('just lint')]);
  await forgetExactly(home, { lesson: 1 });
  await home.learn(way(8, 'just typecheck', 'just build'));
  expect(await home.lessons()).toEqual([]);
});

describe("a model's explanation", () => {
  const stumbling = (day) =>
    story({ day })
      .says('Count the products')
      .runs('curlish zanzibar', { fails: 'error: zanzibar is not reachable from a laptop' })
      .runs('shopctl tunnel', { prints: '12 products' });

  async function explained(...stories) {
    const home = world();
    await home.learn(...stories);
    const remedy = { n: 1, words: 'shopctl tunnel', how: 'instead' };
    const why = 'The timbuktu cluster alone serves it.';
    await answerAll(home, 'reflect', { failures: [{ id: 0, why, remedy, anyName: false, warn: true }] });
    expect(await home.lessons()).toMatchObject([{ detail: { explanation: why } }]);
    return home;
  }

  it('goes with its lesson, and so does the note that it was asked for', async () => {
    const home = await explained(stumbling(1));
    await forgetExactly(home, { lesson: 1 });
    expect(['timbuktu', 'curlish', 'not reachable'].flatMap(home.filesHolding)).toEqual([]);
  });

  it.each([0, 1])('goes with session %i of those that the model was shown', async (index) => {
    const stories = [stumbling(1), stumbling(2)];
    const home = await explained(...stories);
    await forgetExactly(home, { session: stories[index].id });
    expect(home.filesHolding('timbuktu')).toEqual([]);
  });
});

it('does not bring back the words of an old session when its transcript is read again', async () => {
  const home = world({ settings: { historyDays: 0 } });
  const told = story().answers('Which database should the zanzibar shop use?', 'SQLite', ['SQLite', 'Postgres']);
  await home.learn(told, uneventful({ day: 60 }));
  home.pass({ days: 2 });
  await home.sync();
  await forgetExactly(home, { lesson: 1 });
  await rescan(home, told);
  expect(await home.lessons()).toEqual([]);
  expect([...home.engine.store.events.pages()].flat().filter(({ body }) => body.includes('"picked"'))).toEqual([]);
});

it('names the guard that ends with a session, which is then counted nowhere', async () => {
  const home = world();
  const told = states('Never force push.');
  home.writeLive(told);
  await home.learn(uneventful({ day: 2 }));
  await home.api('PATCH /v1/guards/:id', { id: 1, mode: 'deny' });
  const guarded = { id: 1, text: 'Never force push.', endsGuard: 'deny' };
  expect(await preview(home, { session: told.id })).toMatchObject({ lessons: [guarded], sessions: [{ id: told.id }] });
  expect(await forget(home, { session: told.id })).toMatchObject({ endedGuards: [guarded] });
  expect(await home.sync()).toMatchObject({ sessions: 1, liveSessions: 0 });
  await expect(forget(home, { session: told.id })).rejects.toThrow('No session');
});

it('lists the session that goes with its fork', async () => {
  const home = world();
  const original = states(RULE, { id: 'a' });
  const fork = story({ id: 'b', day: 2 });
  fork.records.push(...original.records.map((record) => ({ ...record, sessionId: fork.id })));
  await home.learn(original, fork.runs('ls'));
  expect(await forgetExactly(home, { session: 'b' })).toMatchObject({ sessions: [{ id: 'a' }, { id: 'b' }] });
});

it('erases nothing once it would take more than was listed', async () => {
  const home = world();
  await home.learn(states(RULE));
  const { digest } = await preview(home, { project: 'shop' });
  home.write(states('Always squash commits.', { day: 2 }));
  await expect(forget(home, { project: 'shop', digest })).rejects.toThrow('no longer take what was listed');
  expect(await home.lessons()).toHaveLength(2);
});

it('forgets a session, and keeps what others also taught', async () => {
  const home = world();
  const secret = wrongFlag({ id: 'abc-123' }).says(RULE);
  await home.learn(secret, wrongFlag({ day: 2 }));
  expect(await forget(home, { session: 'abc' })).toEqual({ lessons: 1, sessions: 1 });
  await rescan(home, secret);
  expect(await home.lessons()).toMatchObject([{ id: 1, kind: 'gotcha', frequency: 1 }]);
  expect(home.filesHolding('zanzibar')).toEqual([]);
});

it('forgets a session with what followed its move to another folder, or that part alone', async () => {
  const home = world();
  const moved = (id, words) => uneventful({ id }).relocates('/work/blog').says(words).replies('Understood.');
  await home.learn(moved('one', RULE), moved('two', 'Look at the kilimanjaro page'));

  expect((await preview(home, { session: '2~two' })).sessions).toMatchObject([{ id: '2~two' }]);
  expect((await preview(home, { session: 'one' })).sessions).toMatchObject([{ id: '2~one' }, { id: 'one' }]);
  expect(await forget(home, { session: 'one' })).toEqual({ lessons: 1, sessions: 2 });
  expect(home.filesHolding('zanzibar')).toEqual([]);
  expect(home.filesHolding('kilimanjaro')).not.toEqual([]);
});

it('says that a rule of an instruction file will be read again', async () => {
  const home = world();
  const folder = join(home.root, 'shop');
  const source = home.file(join(folder, 'CLAUDE.md'), `- ${RULE}\n`);
  await home.learn(uneventful({ folder }));
  await home.api('POST /v1/audit', { cwd: folder });
  expect((await preview(home, { lesson: 1 })).lessons).toMatchObject([{ note: expect.stringContaining(source) }]);
});

it('keeps out what a later reader finds in the lines of a forgotten session', async () => {
  const home = world();
  const session = uneventful().says(RULE).replies('Understood.');
  await home.learn(session);
  await forget(home, { session: session.id });
  // As if the earlier reader had skipped the line.
  const { uuid } = session.records.at(-2);
  await home.restart(() =>
    home.sql(`
      DELETE FROM events WHERE id LIKE '${uuid}%';
      UPDATE files SET checkpoint = json_set(checkpoint, '$.edition', 0);
      DELETE FROM meta WHERE name = 'premises'`),
  );
  await home.sync();
  expect(home.filesHolding('zanzibar')).toEqual([]);
  await rescan(home, session);
  expect(home.filesHolding('zanzibar')).toEqual([]);
});

it.each(['shop', '/work/shop'])('forgets the project %s after it was excluded', async (project) => {
  const home = world();
  const failing = story().runs('./zanzibar export --csv', { fails: 'Error: unknown flag: --csv' });
  await home.learn(states(RULE), failing.runs('./zanzibar export --table'), wrongFlag({ folder: '/work/blog' }));
  const added = await home.api('POST /v1/lessons', { text: 'Invoices are numbered by the ledger', project: 'shop' });
  for (const id of [added.id, await idOf(home, RULE)])
    await home.api('PATCH /v1/lessons/:id', { id, text: `Ask the zanzibar team about ${id}` });
  home.configure({ exclude: ['shop'] });
  await home.sync();
  const others = await textsOf(home);

  expect(await forget(home, { project })).toEqual({ lessons: 0, sessions: 2 });
  expect([home.filesHolding('zanzibar'), home.filesHolding('Invoices')]).toEqual([[], []]);
  home.configure({});
  await home.sync();
  expect(await textsOf(home)).toEqual(others);
});

it('forgets a project, with what was added to it and what was still unread', async () => {
  const home = world();
  const told = states(RULE);
  await home.learn(told, states('Never commit to main.', { folder: '/work/blog' }));
  await home.api('POST /v1/lessons', { text: 'Ask zanzibar first', project: 'shop' });
  home.write(states('Always tag zanzibar builds.', { day: 2 }));
  expect(await forget(home, { project: 'shop' })).toEqual({ lessons: 3, sessions: 2 });
  await rescan(home, told);
  expect(await textsOf(home)).toEqual(['Never commit to main.']);
  expect((await home.api('GET /v1/projects', {})).projects).toMatchObject([{ name: 'blog' }]);
  expect(await home.sync()).toMatchObject({ projects: 1 });
  expect(home.filesHolding('zanzibar')).toEqual([]);
});

it.each([
  [{}, 'Name exactly one'],
  [{ lesson: 1, project: 'shop' }, 'Name exactly one'],
  [{ project: 'shpo' }, 'No project "shpo" is known. Did you mean "shop"?'],
  [{ session: 'nope' }, 'No session "nope"'],
])('erases nothing for %j', async (target, message) => {
  const home = world();
  await home.learn(states(RULE));
  await expect(forget(home, target)).rejects.toThrow(message);
  expect(await textsOf(home)).toEqual([RULE]);
});
