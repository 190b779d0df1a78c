import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { termsOf } from '../../src/core/terms.ts';
import { growthOf, LINEAR } from '../support/growth.js';
import { states, wrongFlag } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const RULE = 'Never commit to main.';
const edit = (home, id, change) => home.api('PATCH /v1/lessons/:id', { id, ...change });
const undo = (home, id) => home.api('POST /v1/lessons/:id/undo', { id });
const briefing = async (home, cwd = '/work/shop') => (await home.api('GET /v1/context', { cwd })).text;
const queue = async (home, place) => (await home.api('GET /v1/review', { ...place })).items;

async function choose(home, item, name) {
  for (const change of item.choices.find((choice) => choice.name === name).edits)
    await home.api('PATCH /v1/lessons/:id', change);
}

describe('edits', () => {
  it('are undone by name once, and only for their own lesson', async () => {
    const home = world();
    const { id } = await home.api('POST /v1/lessons', { text: 'Never commit to main' });
    const other = await home.api('POST /v1/lessons', { text: 'Keep functions short' });
    const { change } = await home.api('PATCH /v1/lessons/:id', { id, pinned: true });
    const undo = (lesson) => home.api('POST /v1/lessons/:id/undo', { id: lesson, change });
    await expect(undo(other.id)).rejects.toMatchObject({ status: 409, message: expect.stringContaining('no edit of') });
    expect(await undo(id)).toMatchObject({ pinned: false, status: 'active' });
    await expect(undo(id)).rejects.toMatchObject({ status: 409, message: expect.stringContaining('already') });
  });

  it('outlive new evidence and refolds, and are undone one by one', async () => {
    const home = world();
    await home.learn(states(RULE));
    await edit(home, 1, { text: 'Work on a branch' });
    await edit(home, 1, { scope: 'global', pinned: true });
    await home.learn(states(RULE, { day: 2 }));
    await home.api('POST /v1/refold', {});
    expect(await briefing(home, '/work/blog')).toContain('Work on a branch');

    expect(await undo(home, 1)).toMatchObject({
      text: 'Work on a branch',
      scope: 'project',
      pinned: false,
      frequency: 2,
    });
    expect(await undo(home, 1)).toMatchObject({ text: RULE, status: 'active' });
    expect(await undo(home, 1)).toMatchObject({ status: 'rejected' });
    expect(await undo(home, 1)).toMatchObject({ status: 'active' });
  });

  it('keep a dropped lesson dropped when it is seen again, until it is asked for', async () => {
    const home = world();
    await home.learn(states(RULE));
    await edit(home, 1, { status: 'rejected' });
    await home.learn(states(RULE, { day: 400 }));
    expect(await home.lesson(1)).toMatchObject({ status: 'rejected' });
    home.pass({ days: 500 });
    expect(await home.api('POST /v1/lessons', { text: RULE, project: 'shop' })).toMatchObject({
      id: 1,
      status: 'active',
    });
  });

  it.each([
    [{}, 'Nothing to change'],
    [{ text: ' \n ' }, 'needs some text'],
    [{ text: 'x'.repeat(301) }, 'at most 300 characters, and this one is 301'],
    [{ status: 'asleep' }, '"status": "asleep" is unknown'],
    [{ pin: true }, '"pin" is unknown'],
    [{ approved: true }, 'no remedy to approve'],
    [{ scope: 'project' }, 'never belonged to a project'],
  ])('refuse %j', async (change, message) => {
    const home = world();
    const before = await home.api('POST /v1/lessons', { text: RULE });
    await expect(edit(home, 1, change)).rejects.toMatchObject({
      status: 400,
      message: expect.stringContaining(message),
    });
    expect(await home.lesson(1)).toEqual(before);
  });
});

describe('review', () => {
  it('leads with habits, and a kept one is told', async () => {
    const home = world();
    const tasks = ['Add a coupon field', 'Fix the footer', 'Rename the cart page'];
    await home.learn(...tasks.map((task, index) => states(`${task}. Work in a feature branch.`, { day: index + 1 })));
    const [item] = await queue(home);
    expect(item).toMatchObject({ type: 'habit', lesson: { status: 'candidate', frequency: 3 } });
    expect(await briefing(home)).not.toContain('[#');
    await choose(home, item, 'keep');
    expect(await briefing(home)).toContain(`feature branch. [#${item.lesson.id}]`);
    expect(await queue(home)).toEqual([]);
  });

  it.each([
    ['keep', ['superseded', 'active']],
    ['drop', ['active', 'rejected']],
    ['both', ['active', 'active']],
  ])('settles a conflict with "%s"', async (choice, statuses) => {
    const home = world();
    await home.learn(states('Always use tabs in this repo.'));
    const projects = [{ name: 'shop', repository: '/work/shop', lessons: [{ text: 'Never use tabs in this repo.' }] }];
    await home.api('POST /v1/import', { bundle: { format: 'saidonce-lessons', version: 1, projects } });
    const [item, ...rest] = await queue(home);
    expect([item.type, item.lesson.id, item.others[0].id, rest]).toEqual(['conflict', 2, 1, []]);
    await choose(home, item, choice);
    expect((await home.lessons()).map(({ status }) => status)).toEqual(statuses);
    expect(await queue(home)).toEqual([]);
  });

  it.each([
    ['global', true],
    ['keep', false],
  ])('offers a rule of two projects as global, once ("%s")', async (choice, isTold) => {
    const home = world();
    await home.learn(states(RULE), states(RULE, { folder: '/work/blog', day: 2 }));
    expect(await briefing(home, '/work/third')).not.toContain(RULE);
    await choose(home, (await queue(home, { project: 'shop' }))[0], choice);
    expect((await briefing(home, '/work/third')).includes(RULE)).toBe(isTold);
    expect((await briefing(home, '/work/blog')).match(/- Never commit/g)).toHaveLength(1);
    expect(await queue(home)).toEqual([]);
  });

  it('holds a risky remedy back until it is approved', async () => {
    const home = world();
    const ignored = (day) =>
      story({ day })
        .runs('git add notes/plan.md', {
          fails: 'The following paths are ignored by one of your .gitignore files:\nnotes',
        })
        .runs('git add -f notes/plan.md');
    await home.learn(ignored(1), ignored(2));
    expect(await briefing(home)).toMatch(/^- (?!.*-f\b).*ignore/m);
    await choose(home, (await queue(home))[0], 'keep');
    expect(await briefing(home)).toMatch(/^- .*-f\b/m);
  });
});

describe('search', () => {
  const fixed = story({ day: 3 })
    .says('Mend the rounding of taxes')
    .runs('npm test', { fails: 'FAIL src/vat.test.ts > rounds once per order\nAssertionError: expected 2.01 to be 2' })
    .edits('src/roundTotals.ts', 'sum(lines.map(round))', 'round(sum(lines))')
    .runs('npm test', { prints: 'Tests 48 passed' });

  async function library() {
    const home = world();
    await home.learn(
      wrongFlag().says(RULE),
      fixed,
      states('remember: 数据库迁移前必须备份', { day: 4 }),
      states('remember: 記事は日本語で書く', { folder: '/work/blog' }),
    );
    return async (q, place) => (await home.api('GET /v1/search', { q, ...place })).results;
  }

  it('finds by a question, an identifier, a path, a pasted error, Chinese and Japanese', async () => {
    const search = await library();
    const first = async (q) => (await search(q)).find(({ type }) => type === 'lesson');
    for (const q of [
      'how did we fix the rounded orders?',
      'roundTotals',
      'src/roundTotals.ts',
      'AssertionError: expected 2.01 to be 2',
    ]) {
      expect(await first(q)).toMatchObject({ kind: 'episodic' });
    }
    expect((await first('Error: unknown flag: --csv')).text).toContain('--csv');
    expect((await first('committing')).text).toBe(RULE);
    expect((await first('怎么迁移')).text).toContain('迁移');
    expect((await first('日本語')).text).toContain('日本語');
  });

  it('finds sessions, keeps to a project, and lets linked lessons follow', async () => {
    const search = await library();
    expect(await search('mend taxes')).toContainEqual(expect.objectContaining({ type: 'session', id: fixed.id }));
    expect(await search('日本語', { project: 'shop' })).toEqual([]);
    expect(await search('csv')).toMatchObject([
      { kind: 'gotcha', linked: false },
      { text: RULE, linked: true },
    ]);
  });

  it('takes any text as a query, in linear time', async () => {
    const search = await library();
    const syntax = fc
      .array(
        fc.constantFrom('"', '*', '(', ')', ' AND ', ' NEAR(', '-', '^', ':', 'text:', "'", '\0', 'csv', '\\', '%'),
      )
      .map((parts) => parts.join(''));
    const answers = async (q) => Array.isArray(await search(q));
    await fc.assert(fc.asyncProperty(fc.oneof(syntax, fc.string({ unit: 'binary' })), answers), {
      seed: 5,
      numRuns: 400,
    });
    for (const unit of ['aB', 'AAAa', 'word ', '字', '\u0301']) {
      expect(growthOf((size) => termsOf(unit.repeat(size)), 4000)).toBeLessThan(LINEAR);
    }
  });
});
