import { existsSync, rmSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { openSqlite } from '../../src/home/sqlite.ts';
import { backupPath } from '../../src/store/backup.ts';
import { states, uneventful, wrongFlag } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const RULE = 'Never deploy the zanzibar service on Fridays.';
const forget = (home, target) => home.api('POST /v1/forget', target);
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

it('forgets a session, and keeps what others also taught', async () => {
  const home = world();
  const secret = wrongFlag({ id: 'abc-123' }).says(RULE);
  await home.learn(secret, wrongFlag({ day: 2 }));
  expect(await forget(home, { session: 'abc' })).toEqual({ lessons: 1, sessions: 1 });
  await rescan(home, secret);
  expect(await home.lessons()).toMatchObject([{ id: 1, kind: 'gotcha', frequency: 1 }]);
  expect(home.filesHolding('zanzibar')).toEqual([]);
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
