import { rmSync } from 'node:fs';
import { describe, expect, it, vi } from 'vitest';
import { piecesOf } from '../../src/core/passage-words.ts';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const find = async (home, q, filter) => (await home.api('GET /v1/history', { q, ...filter })).results;
const texts = async (...asked) => (await find(...asked)).map(({ text }) => text);
const marked = (passage) => piecesOf(passage).filter((_, index) => index % 2 === 1);

const WHY = 'We dropped the cache because invalidation raced with the quokka import.';
const cache = (options) => story(options).says('Look at the slow checkout page').replies(WHY).edits('src/basket.ts');
const chat = (options) => story(options).says('Tidy the footer').replies('The footer is tidy.');

async function knowing(...stories) {
  const home = world();
  await home.learn(...stories);
  return home;
}

describe('a search of the history', () => {
  it('answers a plain question with the passage, who said it, when and where', async () => {
    const told = cache();
    const [first, ...rest] = await find(await knowing(told, chat()), 'why on earth did we drop the cache last spring?');
    expect(first).toMatchObject({ session: told.id, project: 'shop', speaker: 'assistant', text: WHY });
    expect(first.at).toBe(told.records[1].timestamp);
    expect(marked(first)).toEqual(['dropped', 'cache']);
    expect(rest).toEqual([]);
  });

  it.each([
    ['a swap', 'qoukka', ['quokka']],
    ['a missing letter', 'what about invaldation', ['invalidation']],
    ['Chinese', '为什么删除缓存', ['删除', '缓存']],
    ['one Chinese character', '删', ['删除']],
    ['Japanese', 'データベースはどうして遅い', ['データベース']],
    ['an edited path', 'basket.ts', ['basket', 'ts']],
    ['a command', 'vacuumdb', ['vacuumdb']],
  ])('finds by %s', async (_, q, marks) => {
    const others = story()
      .says('我们删除了缓存，因为它太旧')
      .says('本番のデータベースを移行した')
      .runs('vacuumdb shop');
    expect(marked((await find(await knowing(cache(), others), q))[0])).toEqual(marks);
  });

  it.each(['', '" OR (* NEAR', 'how did we fix the problem with timezones', '\u0000'])(
    'finds nothing for %j',
    async (q) => {
      expect(await find(await knowing(cache().says('Fix this problem')), q)).toEqual([]);
    },
  );

  it('shows the middle of a long reply, where the match is', async () => {
    const filler = 'Nothing of note happened here. '.repeat(110);
    const [{ text }] = await find(await knowing(story().says('Go').replies(`${filler}${WHY} ${filler}`)), 'quokka');
    expect(text).toMatch(/^….*quokka import.*…$/);
    expect(text.length).toBeLessThan(400);
  });

  // Of two that match alike the later comes first, so the one that should win is the earlier.
  it.each([
    ['dwells on a word', 'Alpha wombat, bravo wombat, charlie wombat.', 'Alpha wombat, bravo alpha, charlie bravo.'],
    ['says the words together', 'Alpha bravo charlie wombat burrow.', 'Wombat alpha bravo charlie burrow.'],
  ])('prefers the passage that %s', async (_, better, worse) => {
    const home = await knowing(story().says(better), story({ day: 2 }).says(worse), chat());
    expect(await texts(home, 'wombat burrow')).toEqual([better, worse]);
  });

  it('finds rare words in a long passage before one of them in a short one', async () => {
    const filler = Array.from({ length: 400 }, (_, index) => `word${index}`).join(' ');
    const long = story().says('Go').replies(`quokka ${filler} wombat, after which platypus`);
    const others = Array.from({ length: 30 }, (_, day) => chat({ day }));
    const [first] = await find(await knowing(long, story().says('A wombat'), ...others), 'quokka platypus wombat');
    expect(first.session).toBe(long.id);
  });

  it('filters by project, speaker and day', async () => {
    const [shop, blog] = [cache(), story({ folder: '/work/blog', day: 10 }).says('Warm the cache')];
    const home = await knowing(shop, blog);
    const sessions = async (filter) => new Set((await find(home, 'cache', filter)).map(({ session }) => session));
    expect(await sessions({})).toEqual(new Set([shop.id, blog.id]));
    for (const filter of [{ project: 'blog' }, { speaker: 'user' }, { since: '2026-03-05' }])
      expect(await sessions(filter)).toEqual(new Set([blog.id]));
    const long = story().says('Morning wombat');
    long.records.push(...story({ id: long.id, day: 9 }).says('Evening wombat').records);
    await home.learn(long);
    expect(await texts(home, 'wombat', { since: '2026-03-05' })).toEqual(['Evening wombat']);
    const day = new Date(shop.records[1].timestamp).toLocaleDateString('sv');
    expect(await sessions({ since: day, until: day })).toEqual(new Set([shop.id]));
    await expect(sessions({ since: 'May' })).rejects.toThrow('a day such as');
    await expect(sessions({ since: '2026-03-02', until: '2026-03-01' })).rejects.toThrow('is after the last');
  });

  it('lets no session crowd out the others, and counts a copied record once', async () => {
    const loud = story();
    for (let count = 0; count < 9; count += 1) loud.says(`cache note ${count}`);
    const [quiet, fork] = [cache({ day: 2 }), story({ day: 3 })];
    fork.records.push(...quiet.records);
    const found = await find(await knowing(loud, quiet, fork.says('Carry on')), 'cache', { limit: 4 });
    expect(found.filter(({ text }) => text === WHY).map(({ session }) => session)).toEqual([quiet.id]);
  });

  it.each([
    [
      'an edit',
      story()
        .runs('npm test', { fails: 'FAIL a.test.js > wombat adds up' })
        .edits('src/sum.js')
        .runs('npm test', { prints: '3 passed' }),
      { edited: ['src/sum.js'], command: 'npm test' },
    ],
    [
      'another flag',
      story().runs('gh pr diff 1 --wombat', { fails: 'unknown flag: --wombat' }).runs('gh pr diff 1 --name-only'),
      { edited: [], command: 'gh pr diff 1 --name-only' },
    ],
    ['nothing', story().runs('./deploy', { fails: 'error: no wombat' }).runs('ls'), null],
  ])('shows that %s ended an error', async (_, told, ending) => {
    expect(await find(await knowing(told), 'wombat', { speaker: 'tool' })).toMatchObject([{ kind: 'error', ending }]);
  });

  it('opens the turns around a passage, with the command that resumes its session', async () => {
    const told = story({ folder: "/work/bob's shop" }).says('Look at the slow checkout page');
    for (let step = 1; step <= 6; step += 1) told.runs(`step ${step}`);
    const home = await knowing(told.replies(WHY).says('Thanks'));
    const [{ id }] = await find(home, 'quokka');
    const { turns, resume } = await home.api('GET /v1/history/:id', { id });
    const near = ['step 3', 'step 4', 'step 5', 'step 6', WHY, 'Thanks'];
    expect(turns.map(({ text }) => text)).toEqual(['Look at the slow checkout page', ...near]);
    expect(resume).toBe(`cd '/work/bob'\\''s shop' && claude --resume '${told.id}'`);
    await expect(home.api('GET /v1/history/:id', { id: `${told.id}:99` })).rejects.toThrow('no passage');
  });
});

describe('the index', () => {
  it('comes after the lessons, and takes in only what a session gained', async () => {
    const told = cache();
    const home = await knowing(told);
    expect(home.engine.store.jobs.count('index')).toBe(1);
    await find(home, 'cache');
    const add = vi.spyOn(home.engine.store.passages, 'add');
    await home.learn(told.says('Bring the cache back'));
    expect(await find(home, 'cache')).toHaveLength(2);
    expect(add.mock.calls.flat(2)).toMatchObject([{ speaker: 'user', at: told.records.at(-1).timestamp }]);
  });

  it('keeps nothing of a forgotten session or lesson', async () => {
    const [told, rule] = [cache(), 'Never deploy the zanzibar service on Fridays.'];
    const home = await knowing(told, chat().says(rule), chat({ day: 2 }).replies(`Footer done. ${rule}`));
    expect(await find(home, 'quokka zanzibar')).toHaveLength(3);
    await home.api('POST /v1/forget', { lesson: 1 });
    await home.api('POST /v1/forget', { session: told.id });
    // The index leaves out the letters that a term shares with the one before it.
    expect([...home.filesHolding('uokka'), ...home.filesHolding('anzibar')]).toEqual([]);
    expect(await find(home, 'quokka zanzibar')).toEqual([]);
    const { passages } = home.engine.store;
    const summed = (number) => passages.ofSession(number).reduce((sum, { length }) => sum + length, 0);
    const left = passages.sessions('*', '');
    expect(left.map(({ length }) => length)).toEqual(left.map(({ number }) => summed(number)));
    expect(left).toHaveLength(2);
    expect((await texts(home, 'footer')).join()).toContain('Footer done. [forgotten]');
  });

  it('hides a project as soon as it is excluded', async () => {
    const home = await knowing(cache());
    const [{ id }] = await find(home, 'quokka');
    home.configure({ exclude: ['shop'] });
    expect(await find(home, 'quokka')).toEqual([]);
    await expect(home.api('GET /v1/history/:id', { id })).rejects.toThrow('no passage');
  });
});

describe('an old session', () => {
  const bodiesWith = (home, word) =>
    [...home.engine.store.events.pages()].flat().filter(({ body }) => body.includes(word));

  /** Its trace is thinned. */
  async function aged(home) {
    const old = cache()
      .runs('./sync', { fails: 'error: no wombat' })
      .runs('cat notes', { prints: 'platypus' })
      .runs('./sync');
    await home.learn(old, chat({ day: 60 }));
    await find(home, 'cache');
    home.pass({ days: 2 });
    await home.sync();
    expect(bodiesWith(home, 'platypus')).toEqual([]);
    return old;
  }

  it('is found for good, even without its transcript, until the setting says otherwise', async () => {
    const home = world();
    rmSync(home.pathOf(await aged(home)));
    await home.api('POST /v1/refold', {});
    const found = await find(home, 'quokka wombat');
    expect(found.map(({ text }) => text).sort()).toEqual([WHY, 'error: no wombat']);
    expect(found.find(({ kind }) => kind === 'error').ending).toEqual({ edited: [], command: './sync' });
    expect((await home.api('GET /v1/history/:id', found[0])).resume).toBeNull();

    home.configure({ historyDays: 1 });
    expect(await find(home, 'quokka')).toEqual([]);
    await home.sync();
    expect(bodiesWith(home, 'quokka')).toEqual([]);
    expect(home.engine.store.passages.holding(['basket'])).toEqual([]);
  });

  it('goes with its trace in a home that was promised so, and returns once the user agrees', async () => {
    const home = world();
    home.engine.store.meta.set('historyEndsWithTrace', 'true');
    await aged(home);
    expect(await find(home, 'quokka basket')).toEqual([]);
    expect(bodiesWith(home, 'quokka')).toEqual([]);
    expect(await texts(home, 'footer')).not.toEqual([]);

    home.configure({ historyDays: 'forever' });
    await home.sync();
    expect(await texts(home, 'quokka')).toEqual([WHY]);
  });

  it('is never indexed with the setting at 0', async () => {
    const home = world({ settings: { historyDays: 0 } });
    await aged(home);
    expect(home.engine.store.passages.holding(['footer'])).toEqual([]);
    expect(bodiesWith(home, 'quokka')).toEqual([]);
  });
});
