// A change has only its part of a project folded again. The whole fold is the definition, and must find nothing to mend.

import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, vi } from 'vitest';
import { compareText } from '../../src/core/text.ts';
import { record, sessionlessRule } from '../../src/daemon/learning/journal.ts';
import { wordingOf } from '../../src/memory/dismissals.ts';
import { leftToMend } from '../support/derived.js';
import { answerAll } from '../support/reflection.js';
import { rollout } from '../support/rollout.js';
import { states, uneventful, wrongFlag } from '../support/stories.js';
import { dayFromNow, story } from '../support/transcript.js';
import { world } from '../support/world.js';

const SETTINGS = { rulesPerSession: 1, fadeAfterSessions: 2 };
const RULES = [
  'Always use tabs in this repo.',
  'Never use tabs in this repo.',
  'Always use pnpm.',
  'Use pnpm, not npm, from now on.',
  'From now on use yarn.',
  'Never force push.',
  'Never run `make deploy`.',
  'Always work on a feature branch.',
  'For all projects, never run `rm -rf`.',
];
const ASIDES = [
  'Add dark mode, use a feature branch',
  'Fix the login bug on a feature branch',
  'Rename the CLI, and keep it on a feature branch',
];
const FACTS = [
  'Prices are integer cents',
  'Write release notes',
  'Write release notes, not changelogs',
  'Never use yarn',
  'Avoid tabs',
];

const stumble = (program, flag) => (told) =>
  told
    .runs(`${program} export --${flag}`, { fails: `Error: unknown flag: --${flag}` })
    .runs(`${program} export --table`, { prints: 'id total' });
const wrongEnding = (name) => (told) =>
  told.reads(`src/${name}.js`, { fails: 'File does not exist.' }).reads(`src/${name}.ts`, { prints: 'export {}' });

/** Few things, which bear on each other in every way that the fold knows. */
const BEATS = [
  ...[...RULES, ...ASIDES, ...ASIDES].map((text) => (told) => told.says(text).replies('Understood.')),
  ...['./shopctl', 'shopctl'].flatMap((program) => [
    stumble(program, 'csv'),
    (told) => told.runs(`${program} export --csv`),
    (told) => told.runs(`${program} export --table`),
    (told) => told.runs(`${program} export --table`, { fails: 'Error: no such table' }),
  ]),
  ...['cart', 'till', 'stock'].map(wrongEnding),
  ...['git push --force', 'git push', 'npm install', 'pnpm install', 'make deploy', 'ls'].map(
    (command) => (told) => told.runs(command),
  ),
  (told) => told.answers('Which database should the shop use?', 'SQLite', ['SQLite', 'Postgres']),
  (told) => told.answers('Which database should the online shop use?', 'Postgres', ['SQLite', 'Postgres']),
  (told) =>
    told
      .says('Fix the totals')
      .runs('pnpm test', { fails: 'FAIL src/total.test.ts > adds tax\nAssertionError: expected 10 to be 12' })
      .edits('src/total.ts', 'net', 'net + tax')
      .runs('pnpm test', { prints: 'Tests 4 passed' }),
];
const NO_HOST = 'fatal: unable to access: Could not resolve host: example.com';
/** What Codex meets too, and what is its own. */
const CODEX_BEATS = [
  ...[...RULES.slice(0, 6), 'Always run /review before you commit.'].map((text) => (told) => told.says(text)),
  stumble('./shopctl', 'csv'),
  (told) => told.runs('./shopctl export --csv'),
  (told) => told.runs('git fetch'),
  (told) => told.runs('git fetch', { fails: NO_HOST }).runs('git fetch', { sandbox_permissions: 'require_escalated' }),
  (told) => told.event('thread_rolled_back', { num_turns: 1 }),
];
const routine = (told) => told.says('Go on').edits('src/cart.ts').runs('just lint').runs('just test');

const EDITS = [
  ...RULES.slice(0, 6).map((text) => ({ text })),
  ...['active', 'active', 'rejected'].map((status) => ({ status })),
  { pinned: true },
  { pinned: false },
  { scope: 'global' },
];

/** What a model, a look at the repository or an instruction file has the journal say of a lesson. */
const REMARKS = [
  () => ({ type: 'inspection', misfit: 'src/cart.ts is gone' }),
  () => ({ type: 'inspection', misfit: null }),
  () => ({ type: 'withdrawal', isGone: true }),
  (_, saidAt) => ({ type: 'retraction', session: 'elsewhere', saidAt, heard: true }),
  ({ text, lastSeen }) => ({ type: 'dismissal', as: 'false', wording: wordingOf(text), lastSeen }),
  ({ text }) => ({ type: 'proposal', check: { run: ['npm install'] }, wording: wordingOf(text) }),
];

const among = (items) => fc.nat(items.length - 1);
const step = (weight, type, fields) => ({ weight, arbitrary: fc.record({ type: fc.constant(type), ...fields }) });
const [which, beat] = [fc.noBias(fc.nat(999)), fc.noBias(among(BEATS))];
const STEP = fc.oneof(
  step(6, 'begin', {
    beat,
    kind: fc.constantFrom('routine', 'routine', 'plain', 'late', 'headless', 'blog', 'worktree'),
  }),
  step(12, 'goOn', { which, beat, unwritten: fc.constantFrom(0, 0, 0, 1) }),
  step(3, 'codex', { which, beat: fc.noBias(among(CODEX_BEATS)) }),
  step(2, 'remark', { which, remark: fc.noBias(among(REMARKS)) }),
  step(3, 'edit', { which, edit: fc.noBias(among(EDITS)) }),
  step(2, 'undo', { which }),
  step(1, 'add', { which }),
  step(2, 'import', { which }),
  step(2, 'infer', { which }),
  step(1, 'prompt', { which }),
  step(1, 'hear', { which }),
  step(2, 'crash', { beat, after: fc.noBias(fc.nat(14)) }),
  step(2, 'upheaval', {
    which,
    kind: fc.constantFrom('upgrade', 'upgrade', 'merge', 'unmerge', 'forget', 'days', 'month', 'exclude'),
  }),
);

/** The user may ask for what cannot be done, such as an undo of nothing. */
const unlessRefused = (asked) => asked.catch((error) => (error.status < 500 ? undefined : Promise.reject(error)));

function player(home) {
  const [sessions, rollouts] = [[], []];
  const pick = (items, index) => items[index % items.length];
  const withLesson = async (index, act) => {
    const lesson = pick(await home.lessons(), index);
    if (lesson) await unlessRefused(act(lesson));
  };

  function tell(session, tale, unwritten = 0) {
    const { told, lag, path = home.pathOf(told) } = session;
    const known = told.records.length;
    tale(told);
    for (const added of told.records.slice(known)) added.timestamp = new Date(home.engine.now() - lag).toISOString();
    const lines = told.text().split(/(?<=\n)/);
    home.file(path, lines.slice(0, lines.length - unwritten).join(''));
  }

  const upheavals = {
    upgrade: () => home.restart(() => home.sql(`UPDATE meta SET value = '0.0.1' WHERE name = 'version'`)),
    merge: () => unlessRefused(home.api('POST /v1/projects/merge', { project: 'blog', into: 'shop' })),
    unmerge: () => unlessRefused(home.api('POST /v1/projects/unmerge', { project: 'shop' })),
    forget: (index) => withLesson(index, ({ id }) => home.api('POST /v1/forget', { lesson: id })),
    days: () => home.pass({ days: 20 }),
    /** Long enough for traces to be thinned. */
    month: () => home.pass({ days: 35 }),
    exclude: (index) => home.configure({ ...SETTINGS, exclude: index % 2 ? ['/work/blog'] : [] }),
  };

  return {
    begin({ beat, kind }) {
      const folder =
        { blog: '/work/blog', worktree: `/work/shop/.worktrees/w${sessions.length}` }[kind] ?? '/work/shop';
      const told = story({ folder, entrypoint: kind === 'headless' ? 'sdk-cli' : 'cli' });
      sessions.unshift({ told, lag: kind === 'late' ? 1_000_000 : 0 });
      tell(sessions[0], () => BEATS[beat](kind === 'routine' ? routine(told) : told));
    },
    goOn: ({ which, beat, unwritten }) => tell(pick(sessions.slice(0, 4), which), BEATS[beat], unwritten),
    codex({ which, beat }) {
      if (rollouts.length === 0 || which % 2) {
        const told = rollout({ format: 'legacy' });
        told.records[0].timestamp = new Date(home.engine.now()).toISOString();
        rollouts.unshift({ told, lag: 0, path: join(home.root, '.codex', told.path) });
      }
      tell(rollouts[0], CODEX_BEATS[beat]);
    },
    remark: ({ which, remark }) =>
      withLesson(which, (lesson) => {
        const { engine } = home;
        const action = { ...REMARKS[remark](lesson, new Date(engine.now()).toISOString()), lesson: lesson.id };
        return engine.learner.change(() => record(engine, action));
      }),
    edit: ({ which, edit }) => withLesson(which, ({ id }) => home.api('PATCH /v1/lessons/:id', { id, ...EDITS[edit] })),
    undo: ({ which }) => withLesson(which, ({ id }) => home.api('POST /v1/lessons/:id/undo', { id })),
    add: ({ which }) => unlessRefused(home.api('POST /v1/lessons', { text: pick(RULES, which), cwd: '/work/shop' })),
    import: ({ which }) =>
      home.api('POST /v1/import', {
        bundle: { format: 'saidonce-lessons', version: 1, global: [{ text: pick(FACTS, which) }] },
      }),
    /** As a model's reply leaves it in the journal. Only such a rule fades. */
    infer({ which }) {
      const { engine } = home;
      const rule = sessionlessRule('/work/shop', pick(FACTS, which), new Date(engine.now()).toISOString());
      const findings = [{ ...rule, id: `inferred:${rule.evidence.at}`, origin: 'model' }];
      return engine.learner.change(() => record(engine, { type: 'findings', folder: '/work/shop', findings }));
    },
    async prompt({ which }) {
      await home.hook('UserPromptSubmit', { session_id: `asker-${which}`, prompt: FACTS.join('. ') });
      home.engine.contexts.flush();
    },
    hear: ({ which }) =>
      answerAll(home, 'listen', { heard: RULES.map((quote, at) => ({ quote, text: pick(RULES, at + (which % 3)) })) }),
    async crash({ beat, after }) {
      tell(sessions[0], BEATS[beat]);
      const { store } = home.engine;
      const { transaction } = store;
      let left = after + 8;
      store.transaction = (work) => {
        if (--left < 0) throw Object.assign(new Error('The power is gone.'), { code: 'SQLITE_IOERR' });
        return transaction(work);
      };
      await home.engine.learner.rescan().catch(() => undefined);
      await home.restart();
      // By the time that the fold is made again, its reason may be gone.
      tell(sessions[0], BEATS[(beat + after) % BEATS.length]);
    },
    upheaval: ({ kind, which }) => upheavals[kind](which),
  };
}

it('gives what the whole fold gives, after any sessions, actions and crashes', { timeout: 240_000 }, async () => {
  const steps = fc.array(fc.tuple(STEP, fc.constantFrom('sync', 'sync', 'sync', 'rescan', 'nothing')), {
    minLength: 80,
    maxLength: 80,
  });
  const property = fc.asyncProperty(steps, async (played) => {
    const home = world({ settings: SETTINGS });
    const play = player(home);
    play.begin({ beat: 0, kind: 'routine' });
    for (const [action, next] of played) {
      home.pass({ minutes: 2 });
      await play[action.type](action);
      if (next === 'rescan') await home.engine.learner.rescan();
      if (next !== 'sync') continue;
      expect((await home.sync()).jobFailures).toEqual([]);
      expect(leftToMend(home.engine)).toEqual([]);
    }
  });
  const numRuns = Number(process.env.SAIDONCE_TEST_RUNS ?? 10);
  await fc.assert(property, { seed: 20_261_231, numRuns, endOnFailure: true });
});

it.each([
  ['before', states(RULES[5], { day: 2 })],
  ['after', uneventful({ day: 2 })],
])(
  'leaves both projects a rule that each stated, one %s their merge, if an upgrade precedes their parting',
  async (_, ofShop) => {
    const home = world();
    await home.learn(states(RULES[5], { folder: '/work/blog' }), ofShop);
    await home.api('POST /v1/projects/merge', { project: 'blog', into: 'shop' });
    await home.learn(states(RULES[5], { day: 3 }));
    await home.api('PATCH /v1/lessons/:id', { id: 1, pinned: true });
    await player(home).upheaval({ kind: 'upgrade' });
    await home.sync();
    await home.api('POST /v1/projects/unmerge', { project: 'shop' });

    const lessons = await home.lessons({ status: 'active' });
    expect(lessons.map(({ project }) => project).sort(compareText)).toEqual(['blog', 'shop']);
    for (const lesson of lessons) expect(await home.lesson(lesson.id)).toMatchObject({ project: lesson.project });
    expect(leftToMend(home.engine)).toEqual([]);
  },
);

describe('in a project with other lessons', () => {
  async function busyProject() {
    const home = world();
    const live = uneventful({ day: dayFromNow(-0.005) });
    await home.learn(wrongFlag(), states('Never commit to main.', { day: 2 }), states(RULES[0], { day: 3 }), live);
    return { home, live };
  }

  it('one more call is no reason to fold anything', async () => {
    const { home, live } = await busyProject();
    const run = vi.spyOn(home.engine.tasks, 'run');
    home.writeLive(live.runs('git status'));
    await home.engine.learner.rescan();
    home.pass({ minutes: 1 });
    await home.engine.learner.rescan();
    const tasks = run.mock.calls.map(([{ id }]) => id);
    expect(tasks).toContain('learning.extract');
    expect(tasks).not.toContain('learning.refold');
  });

  it('what waits to be folded outlasts a restart, and waits no longer than it should', async () => {
    const { home, live } = await busyProject();
    const status = async () => (await home.lessons({ kind: 'gotcha' }))[0].status;
    home.writeLive(live.runs('./shopctl export --csv'));
    await home.engine.learner.rescan();
    await home.restart();
    expect(await status()).toBe('active');
    home.pass({ minutes: 0.5 });
    await home.engine.learner.rescan();
    expect(await status()).toBe('retired');
  });

  it('a new pitfall is folded alone', async () => {
    const { home, live } = await busyProject();
    const read = vi.spyOn(home.engine.store.sessions, 'findingsOf');
    home.writeLive(stumble('./stock', 'json')(live));
    await home.engine.learner.rescan();
    expect(await home.lessons({ kind: 'gotcha' })).toHaveLength(2);
    expect(read.mock.calls).toEqual([[live.id, 'project']]);
  });

  it('an edit has its own lesson folded', async () => {
    const { home } = await busyProject();
    const [{ id, evidence }] = await home.lessons({ kind: 'gotcha' });
    const read = vi.spyOn(home.engine.store.sessions, 'findingsOf');
    expect(await home.api('PATCH /v1/lessons/:id', { id, pinned: true })).toMatchObject({ pinned: true });
    expect(read.mock.calls).toEqual([[evidence[0].session, 'project']]);
  });
});
