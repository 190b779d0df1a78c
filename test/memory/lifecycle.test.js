// Each rule of a lesson's life, told through transcripts and the public API.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { repositoryIn } from '../support/git.js';
import { states, uneventful, withoutIds, wrongFlag } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const [TABS, NO_TABS] = ['Always use tabs in this repo.', 'Never use tabs in this repo.'];
const days = (first, count, tell) => Array.from({ length: count }, (_, index) => tell({ day: first + index }));
const only = async (home, kind) => {
  const lessons = await home.lessons({ kind });
  expect(lessons).toHaveLength(1);
  return lessons[0];
};
const statuses = async (home) => Object.fromEntries((await home.lessons()).map(({ text, status }) => [text, status]));
const ops = ({ history }) => history.map(({ op }) => op);
let sessions = 0;
const briefing = (home, cwd = '/work/shop') =>
  home.hook('SessionStart', { session_id: `s${++sessions}`, source: 'startup', cwd });
const edit = (home, id, change) => home.api('PATCH /v1/lessons/:id', { id, ...change });
const undo = (home, id) => home.api('POST /v1/lessons/:id/undo', { id });

describe('consolidation', () => {
  it('merges rewordings, counts a session once, and logs each step', async () => {
    const home = world();
    await home.learn(
      states('Always run the linter before committing.', { day: 1 }).says('Always run the linter before committing.'),
      states('From now on, run the linter before you commit anything.', { day: 2 }),
    );
    const lesson = await only(home);
    expect(lesson).toMatchObject({ frequency: 2, status: 'active', evidence: [{}, {}] });
    expect(ops(lesson).slice(0, 2)).toEqual(['ADD', 'NOOP']);
  });

  it('splits a merge again on undo, and the older part keeps the id', async () => {
    const home = world();
    const [first, second] = ['Always use pnpm.', 'Always use pnpm, never npm.'];
    await home.learn(states(first, { day: 1 }), states(second, { day: 2 }));
    const merged = await only(home);
    expect(ops(merged)).toEqual(['ADD', 'UPDATE']);
    await undo(home, merged.id);
    expect(await home.lessons()).toMatchObject([
      { id: merged.id, text: first, frequency: 1 },
      { text: second, frequency: 1 },
    ]);
  });

  it('links lessons that came from one session', async () => {
    const home = world();
    await home.learn(wrongFlag().says(TABS), states('Never commit to main.', { day: 2 }));
    const [pitfall, rule, other] = await home.lessons();
    expect([pitfall.links, rule.links, other.links]).toEqual([[rule.id], [pitfall.id], []]);
  });

  it('gains no lesson or confidence from its own lines, however often the agent repeats them', async () => {
    const home = world();
    await home.learn(wrongFlag().says(TABS));
    const [before, told] = [await home.lessons(), await briefing(home)];
    const echo = story({ day: 1.5 }).says('Go on');
    for (let turn = 0; turn < 100; turn += 1) {
      echo.record({ type: 'attachment', attachment: { type: 'hook_additional_context', content: [told] } });
      echo.replies(`${told}\nWorth keeping: ${TABS} ("${TABS}")`);
    }
    await home.learn(echo.says(told));
    expect(await home.lessons()).toEqual(before);
  });
});

describe('a reversal', () => {
  const [earlier, later] = [states(TABS, { day: 1 }), states(NO_TABS, { day: 2 })];

  it('supersedes the earlier rule, whichever is read first', async () => {
    const [forwards, backwards] = [world(), world()];
    for (const told of [earlier, later]) await forwards.learn(told);
    for (const told of [later, earlier]) await backwards.learn(told);
    expect(await statuses(forwards)).toEqual({ [TABS]: 'superseded', [NO_TABS]: 'active' });
    expect(ops(await forwards.lesson(1))).toEqual(['ADD', 'DELETE']);
    expect(withoutIds(await backwards.lessons())).toEqual(withoutIds(await forwards.lessons()));
    expect(await briefing(backwards)).not.toContain(TABS);
  });

  it('can be reversed in its turn, even within one session', async () => {
    const home = world();
    await home.learn(states(TABS).says(NO_TABS).replies('Very well.').says(TABS));
    expect(await statuses(home)).toEqual({ [TABS]: 'active', [NO_TABS]: 'superseded' });
  });

  it.each([
    [1, 'superseded'],
    [2, 'rejected'],
  ])('is taken back by undoing #%i', async (id, laterStatus) => {
    const home = world();
    await home.learn(earlier, later);
    await undo(home, id);
    expect(await statuses(home)).toEqual({ [TABS]: 'active', [NO_TABS]: laterStatus });
  });

  it('is not made by a one-off order', async () => {
    const home = world();
    await home.learn(states('Never commit to main.'), states('Commit to main this time.', { day: 2 }));
    expect(await only(home)).toMatchObject({ status: 'active', conflicts: [] });
  });
});

describe('the limit of rules a session', () => {
  const rules = [
    'prices are cents',
    'dates are UTC',
    'logs are JSON',
    'ids are ULIDs',
    'images are WebP',
    'fonts are local',
    'mail is queued',
  ];
  const talkative = () => rules.reduce((told, rule) => told.says(`remember: ${rule}`), story());

  it('leaves the sixth and later as candidates, until another session states them', async () => {
    const home = world();
    await home.learn(talkative());
    expect(Object.values(await statuses(home))).toEqual([...Array(5).fill('active'), 'candidate', 'candidate']);
    await home.learn(states('remember: mail is queued', { day: 2 }));
    expect(Object.values(await statuses(home)).slice(5)).toEqual(['candidate', 'active']);
  });

  it('follows its setting, also for what was already learned', async () => {
    const home = world();
    await home.learn(talkative());
    home.configure({ rulesPerSession: 2 });
    expect((await home.sync()).lessons).toMatchObject({ active: 2, candidate: 5 });
  });
});

describe('fading', () => {
  const noted = (options) =>
    story(options)
      .says('Hmm, the seed script wipes the invoices table, careful.')
      .replies('Worth keeping: The seed script wipes the invoices table ("the seed script wipes the invoices table")');

  it('puts an inferred rule to sleep after five quiet sessions, and a matching prompt wakes it', async () => {
    const home = world();
    await home.learn(noted(), ...days(2, 4, uneventful));
    expect(await only(home)).toMatchObject({ origin: 'assistant', status: 'active' });
    await home.learn(uneventful({ day: 6 }));
    expect(await only(home)).toMatchObject({ status: 'dormant' });
    expect(await briefing(home)).not.toContain('seed script');

    expect(await home.hook('UserPromptSubmit', { prompt: 'Run the seed script on the invoices' })).toContain(
      'seed script wipes',
    );
    await new Promise(setImmediate);
    await home.sync();
    expect((await only(home)).history.at(-1).reason).toBe('Woke because it matched a prompt');
  });

  it('wakes it on new evidence', async () => {
    const home = world({ settings: { fadeAfterSessions: 2 } });
    await home.learn(noted(), ...days(2, 2, uneventful), noted({ day: 9 }));
    expect(ops(await only(home))).toEqual(['ADD', 'UPDATE', 'NOOP', 'UPDATE']);
    expect(await only(home)).toMatchObject({ status: 'active' });
  });

  it('does not count headless sessions', async () => {
    const home = world();
    await home.learn(noted(), ...days(2, 6, ({ day }) => uneventful({ day, entrypoint: 'sdk-cli' })));
    expect(await only(home)).toMatchObject({ status: 'active' });
  });

  it('spares pitfalls, stated rules and pinned lessons', async () => {
    const home = world();
    await home.learn(noted(), wrongFlag({ day: 2 }).says(TABS), ...days(3, 8, uneventful));
    await edit(home, 1, { pinned: true, status: 'active' });
    await home.learn(...days(400, 8, uneventful));
    expect(Object.values(await statuses(home))).toEqual(['active', 'active', 'active']);
  });
});

it("lets confidence decay with the project's activity, and not with the clock", async () => {
  const home = world({ settings: { halfLifeDays: 100 } });
  await home.learn(states('remember: prices are cents'));
  home.pass({ days: 365 });
  await home.api('POST /v1/refold', {});
  expect((await only(home)).confidence).toBe(1);
  await home.learn(uneventful({ day: 101 }));
  expect((await only(home)).confidence).toBe(0.5);
});

describe('verification', () => {
  const usesRemedy = (options) => story(options).runs('./shopctl export --table').runs('./shopctl export --table');
  const remedyFails = (options) =>
    story(options).runs('./shopctl export --table', { fails: 'Error: unknown flag: --table' });
  const flagWorks = (options) => story(options).runs('./shopctl export --csv');

  it('verifies a remedy that held in five later sessions, counting each once and quiet ones not at all', async () => {
    const home = world();
    await home.learn(wrongFlag(), ...days(2, 4, usesRemedy), ...days(6, 3, uneventful));
    expect(await home.lesson(1)).toMatchObject({ verified: false, uses: 4, successes: 4 });
    await home.learn(usesRemedy({ day: 10 }));
    expect(await home.lesson(1)).toMatchObject({ verified: true, uses: 5, successes: 5 });
  });

  it('drops a remedy as soon as it fails, and tells it again once it works', async () => {
    const home = world();
    await home.learn(wrongFlag(), ...days(2, 5, usesRemedy), remedyFails({ day: 7 }));
    expect(await home.lesson(1)).toMatchObject({ verified: false, detail: { solution: null } });
    expect(await briefing(home)).not.toContain('--table');
    await home.learn(usesRemedy({ day: 8 }));
    expect(await home.lesson(1)).toMatchObject({ verified: true, uses: 7, successes: 6 });
    expect(await briefing(home)).toContain('`--table` worked');
  });

  it('keeps a pitfall that the user pinned, though it would now be no lesson', async () => {
    const home = world();
    const locked = (options) => story(options).runs('./shopctl sync', { fails: 'error: the ledger is locked' });
    await home.learn(...days(1, 2, locked));
    await edit(home, 1, { pinned: true });
    await home.learn(story({ day: 3 }).runs('./shopctl sync'));
    expect(await briefing(home)).toContain('the ledger is locked');
  });

  it('stops warning as soon as the failing form works, and warns again when it fails again', async () => {
    const home = world();
    await home.learn(wrongFlag(), flagWorks({ day: 2 }));
    expect(await home.lesson(1)).toMatchObject({ status: 'retired' });
    await home.learn(wrongFlag({ day: 3 }));
    expect(await home.lesson(1)).toMatchObject({ status: 'active' });
  });

  it('does not hold a repeat of the pitfall against it', async () => {
    const home = world();
    await home.learn(...days(1, 5, wrongFlag));
    expect(await home.lesson(1)).toMatchObject({ status: 'active', frequency: 5 });
  });
});

describe('a lesson that no longer fits the repository', () => {
  it('sleeps while its path is gone or the missing one exists, and wakes when it fits again', async () => {
    const home = world();
    const folder = repositoryIn(home, 'shop');
    const real = home.file(join(folder, 'lint.yaml'), '');
    await home.learn(story({ folder }).reads('lint.yml', { fails: 'File does not exist.' }).reads('lint.yaml'));
    const statusAfter = async (change) => (change(), await home.sync(), (await home.lesson(1)).status);

    expect(await statusAfter(() => {})).toBe('active');
    expect(await statusAfter(() => rmSync(real))).toBe('dormant');
    expect((await home.lesson(1)).history.at(-1).reason).toBe('No longer fits the repository: `lint.yaml` is gone');
    expect(await statusAfter(() => home.file(real, ''))).toBe('active');
    expect(await statusAfter(() => rmSync(folder, { recursive: true }))).toBe('active');
    expect(await statusAfter(() => home.file(join(repositoryIn(home, 'shop'), 'lint.yml'), ''))).toBe('dormant');
  });

  it.each([
    [{ 'type-check': 'tsc' }, 'active'],
    [{ 'type-check': 'tsc', typecheck: 'tsc' }, 'dormant'],
    [{ build: 'tsc' }, 'dormant'],
  ])('with the scripts %j is %s', async (scripts, status) => {
    const home = world();
    const folder = repositoryIn(home, 'shop');
    home.file(join(folder, 'package.json'), JSON.stringify({ scripts }));
    await home.learn(
      story({ folder })
        .runs('npm run typecheck', { fails: 'npm error Missing script: "typecheck"' })
        .runs('npm run type-check'),
    );
    expect(await home.lesson(1)).toMatchObject({ status, text: expect.stringContaining('type-check') });
  });

  it.each([
    [{ 'db:migrate': 'knex migrate:latest' }, 'active'],
    [{ build: 'tsc' }, 'dormant'],
  ])(
    'as a note on a script that never existed, rests on its remedy alone: with %j it is %s',
    async (scripts, status) => {
      const home = world();
      const folder = repositoryIn(home, 'shop');
      home.file(join(folder, 'package.json'), JSON.stringify({ scripts }));
      await home.learn(
        story({ folder })
          .says('Update the schema')
          .runs('npm run migrate', { fails: 'npm error Missing script: "migrate"' })
          .runs('npm run db:migrate')
          .replies('Done.\n\nWorth keeping: Migrate with `npm run db:migrate` ("Missing script")'),
      );
      await home.sync();
      const notes = (await home.lessons()).filter(({ origin }) => origin === 'assistant');
      expect(notes).toMatchObject([{ status, text: '`npm run migrate` failed; `npm run db:migrate` worked.' }]);
    },
  );
});

describe('the tiers', () => {
  it('keep a trace in full for 30 days of activity, and lessons and quotes for good', async () => {
    const home = world({ settings: { historyDays: 0 } });
    const old = wrongFlag().says(TABS).replies('A remark that nobody needs for long.');
    await home.learn(old, uneventful({ day: 29 }));
    const isWhole = async () => {
      home.pass({ days: 2 });
      await home.sync();
      await home.restart();
      return home.filesHolding('nobody needs').length > 0;
    };
    expect(await isWhole()).toBe(true);

    await home.learn(uneventful({ day: 33 }));
    const before = [await home.lessons(), (await home.sync()).toolCalls];
    expect(await isWhole()).toBe(false);
    rmSync(home.home.projects, { recursive: true });
    const { toolCalls } = await home.api('POST /v1/refold', {});
    expect([await home.lessons(), toolCalls]).toEqual(before);
  });

  it('reopen an old session that is resumed', async () => {
    const home = world();
    const old = story().runs('./shopctl export --csv', { fails: 'Error: unknown flag: --csv' });
    await home.learn(old, uneventful({ day: 40 }));
    home.pass({ days: 2 });
    await home.sync();
    await home.learn(old.runs('./shopctl export --table'));
    expect((await only(home)).text).toContain('`--table` worked');
  });

  it('end a live session at SessionEnd or after 15 quiet minutes, and reopen it when it goes on', async () => {
    const home = world();
    const [ended, quiet] = [uneventful(), uneventful()];
    const live = async () => (await home.sync()).liveSessions;
    for (const told of [ended, quiet]) home.writeLive(told);
    expect(await live()).toBe(2);
    await home.hook('SessionEnd', { session_id: ended.id });
    expect(await live()).toBe(1);
    await home.hook('SessionStart', { session_id: ended.id, source: 'resume' });
    home.writeLive(ended.says('One more thing'));
    home.pass({ minutes: 14 });
    expect(await live()).toBe(2);
    home.pass({ minutes: 2 });
    expect(await live()).toBe(0);
  });
});

it('earns a point of EXP for each rule, with milestones', async () => {
  const home = world();
  for (const text of [
    'Use cents',
    'Prefer UTC dates',
    'Log as JSON',
    'Queue all mail',
    'Host fonts locally',
    'Write ULIDs',
  ])
    await home.api('POST /v1/lessons', { text });
  await undo(home, 6);
  expect((await home.learn(wrongFlag())).experience).toEqual({ points: 5, reached: [5], next: 10 });
});
