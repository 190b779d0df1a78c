import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { claude } from '../../src/agents/claude/index.ts';
import { Assembly, assembleSession } from '../../src/agents/session.ts';
import { uniqueBy } from '../../src/core/collections.ts';
import { extractOne } from '../../src/daemon/learning/worker/extract.ts';
import { loadTrace } from '../../src/daemon/sessions/worker/trace.ts';
import { findingsIn } from '../../src/detect/findings.ts';
import { kinshipIn } from '../../src/detect/kinship.ts';
import { recoveriesIn, sourcesIn } from '../../src/detect/passages.ts';
import { trialsIn } from '../../src/detect/pitfalls/index.ts';
import { summarise } from '../../src/detect/summary/index.ts';
import { replay } from '../../src/guard/replay.ts';
import { messagesIn } from '../../src/reflect/listen/messages.ts';
import { derivedIn } from '../support/derived.js';
import { plots, threadsOf } from '../support/eventful.js';
import { rolloutPlots, rolloutsOf } from '../support/eventful-rollouts.js';
import { withoutIds } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const ID = '0a1b2c3d-0000-4000-8000-000000000001';
const FORK = '0a1b2c3d-0000-4000-8000-000000000002';
const ORIGIN = { id: ID, agent: claude.name, folder: '/work/shop', root: '/work/shop' };
const CHECKS = [{ run: ['git push --force'] }, { run: ['git commit'], after: ['npm test'] }];

const everythingIn = (session) =>
  JSON.stringify({
    session,
    findings: findingsIn(session, { agentNotes: true }),
    trials: trialsIn(session),
    summary: summarise(session),
    kinship: kinshipIn(session),
    messages: messagesIn(session),
    sources: sourcesIn(session),
    recoveries: recoveriesIn(session),
    chances: CHECKS.map((check) => replay(session, [])({ ids: [], check })),
  });

const pieces = (next) =>
  fc.array(fc.record({ file: fc.nat(7), lines: fc.integer({ min: 1, max: 12 }), next }), {
    minLength: 25,
    maxLength: 40,
  });

it('sees in a growing session, after every piece, what a first look sees', { timeout: 120_000 }, () => {
  const property = fc.property(plots, pieces(fc.constant()), (plot, steps) => {
    const files = threadsOf(plot, ID).map(({ records }, thread) => {
      // Titles are known by their session. One that two files hold makes a trace start again, which the next test covers.
      const state = { session: `${ID} ${thread}`, openCalls: [] };
      const unread = records.map((record) => claude.transcripts.eventsIn(JSON.stringify(record), state));
      return { name: thread ? `agent-${thread}` : '', unread, read: [] };
    });
    const assembly = new Assembly(ORIGIN);
    for (const { file, lines } of steps) {
      const grown = files[file] ?? files[0];
      const events = grown.unread.splice(0, lines).flat();
      // As in the store, an event that comes again moves to the end.
      grown.read = uniqueBy([...grown.read, ...events].reverse(), ({ id }) => id).reverse();
      const resumed = assembly.extend(files.map((each) => ({ name: each.name, events: each === grown ? events : [] })));
      const whole = assembleSession(
        ORIGIN,
        files.map(({ name, read }) => ({ name, events: read })),
      );
      const [got, wanted] = [resumed, whole].map(everythingIn);
      if (got !== wanted) expect(JSON.parse(got)).toEqual(JSON.parse(wanted));
    }
  });
  fc.assert(property, { seed: 20_260_302, numRuns: 30, endOnFailure: true });
});

/** A home whose clock stands just after the stories, which therefore go on and are held. */
function liveWorld() {
  const home = world({ settings: { agentNotes: true, quietMinutes: 1440 } });
  home.pass({ days: -(Date.now() - Date.UTC(2026, 2, 1, 20)) / 86_400_000 });
  return home;
}

async function outcomeOf(home) {
  await home.sync();
  await home.engine.learner.fillIndex();
  return { ...derivedIn(home.home.database), lessons: withoutIds(await home.lessons()) };
}

function append(path, lines) {
  mkdirSync(dirname(path), { recursive: true });
  appendFileSync(path, lines.join(''));
}

const linesOf = (told) => told.text().match(/.*\n/g) ?? [];

/** A session, its two subagents, and a fork that repeats the first half of it. */
function transcriptsOf(plot) {
  const [main, ...subagents] = threadsOf(plot, ID).map(linesOf);
  const fork = main.slice(0, main.length / 2).map((line) => line.replaceAll(ID, FORK));
  return [
    { name: `${ID}.jsonl`, lines: main },
    ...subagents.map((lines, at) => ({ name: `${ID}/subagents/agent-${at}.jsonl`, lines })),
    { name: `${FORK}.jsonl`, lines: [...fork, story({ id: FORK, day: 1.4 }).says('Try it another way').text()] },
  ].map(({ name, lines }) => ({ path: `.claude/projects/-work-shop/${name}`, lines }));
}

const rolloutFilesOf = (plot) =>
  rolloutsOf(plot).map((told) => ({ path: `.codex/${told.path}`, lines: linesOf(told) }));

/** The worker has done its part, and lives on, when storing fails. */
async function failToStore(home, subject, method) {
  const write = vi.spyOn(home.engine.store[subject], method).mockImplementation(() => {
    throw new Error('The disk is full.');
  });
  await outcomeOf(home).catch(() => undefined);
  write.mockRestore();
}

const NEXT = {
  nothing() {},
  sync: (home) => home.sync(),
  index: outcomeOf,
  restart: (home) => home.restart(),
  'lose an extraction': (home) => failToStore(home, 'search', 'indexSession'),
  'lose passages': (home) => failToStore(home, 'passages', 'add'),
};

it.each([
  ['Claude Code', plots, transcriptsOf],
  ['Codex', rolloutPlots, rolloutFilesOf],
])(
  'stores what the full pass stores of %s, for any pieces, order of files and crashes',
  { timeout: 240_000 },
  async (_, anyPlot, filesOf) => {
    const next = fc.constantFrom('index', 'index', 'sync', ...Object.keys(NEXT));
    const property = fc.asyncProperty(anyPlot, pieces(next), async (plot, steps) => {
      const [home, reference] = [liveWorld(), liveWorld()];
      const files = filesOf(plot);
      const pathIn = ({ root }, { path }) => join(root, path);
      for (const file of files) append(pathIn(reference, file), file.lines);
      for (const step of steps) {
        const file = files[step.file] ?? files[0];
        append(pathIn(home, file), file.lines.splice(0, step.lines));
        await NEXT[step.next](home);
      }
      for (const file of files) append(pathIn(home, file), file.lines);
      expect(await outcomeOf(home)).toEqual(await outcomeOf(reference));
    });
    await fc.assert(property, {
      seed: 20_260_303,
      numRuns: Number(process.env.SAIDONCE_TEST_RUNS ?? 15),
      endOnFailure: true,
    });
  },
);

async function sessionThatGoesOn() {
  const home = liveWorld();
  const told = story({ id: ID }).says('remember: keep prices in kopecks').runs('npm run build');
  home.writeLive(told);
  await home.sync();
  return { home, told, held: loadTrace(home.engine.store, ID).session };
}

it('resumes, and hands over only what differs', async () => {
  const { home, told, held } = await sessionThatGoesOn();
  const saveTrials = vi.spyOn(home.engine.store.sessions, 'saveTrials');
  home.writeLive(told.reads('src/cart.js'));
  await home.sync();

  const { store, settings } = home.engine;
  expect(loadTrace(store, ID).session).toBe(held);
  const tried = JSON.parse(saveTrials.mock.lastCall[1]);
  expect(tried).toHaveProperty(['path src/cart.js']);
  expect(tried).not.toHaveProperty(['job npm run build']);
  expect(extractOne(store, ID, settings())).toMatchObject({
    findings: { project: undefined, global: undefined },
    trials: { json: '{}', isAll: false },
    messages: undefined,
  });
});

it.each(['index', 'restart'])(
  'dates a title by the start of its session as that moves, after each %s',
  async (next) => {
    const home = liveWorld();
    const path = join(home.root, `.claude/projects/-work-shop/${ID}.jsonl`);
    async function dateOfTitleAfter(lines) {
      append(path, lines);
      const { passages } = await outcomeOf(home);
      await NEXT[next](home);
      return passages.find(({ kind }) => kind === 'title').at;
    }
    expect(await dateOfTitleAfter([`${JSON.stringify({ type: 'summary', summary: 'Gift cards' })}\n`])).toBe('');
    for (const day of [1, 0.9]) {
      const told = story({ id: ID, day }).says('Look at the cart');
      expect(await dateOfTitleAfter(linesOf(told))).toBe(told.records[0].timestamp);
    }
  },
);

it('holds nothing that was forgotten', async () => {
  const { home } = await sessionThatGoesOn();
  const [{ id }] = await home.lessons();
  await home.api('POST /v1/forget', { lesson: id });
  expect(JSON.stringify(loadTrace(home.engine.store, ID).session)).not.toContain('kopecks');
  expect(await home.lessons()).toEqual([]);
});

it('starts again when a transcript is rewritten', async () => {
  const { home, told } = await sessionThatGoesOn();
  const path = home.pathOf(told);
  writeFileSync(path, readFileSync(path, 'utf8').replace('kopecks', 'whole cents'));
  await home.sync();
  expect((await home.lessons()).map(({ text }) => text)).toEqual([expect.stringContaining('whole cents')]);
});

it('gives up its records to an older session that turns out to hold them', async () => {
  const { home, told } = await sessionThatGoesOn();
  const older = story({ id: FORK, day: 0.9 }).says('Look at the cart');
  older.records.push(...told.records.map((record) => ({ ...record, sessionId: FORK })));
  home.writeLive(older);
  const { sessions } = await outcomeOf(home);
  expect(sessions.map(({ id, tool_calls }) => [id, tool_calls])).toEqual([
    [ID, 0],
    [FORK, 1],
  ]);
});
