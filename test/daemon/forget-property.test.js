// SAIDONCE_PROPERTY_RUNS=500 tries that many histories, from a new seed.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { checks, forgetExactly } from '../support/forgetting.js';
import { answerAll, blockOf, replyTo } from '../support/reflection.js';
import { uneventful } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const RUNS = Number(process.env.SAIDONCE_PROPERTY_RUNS ?? 0);

/** They repeat, contain and contradict one another. */
const RULES = [
  'Never force push.',
  'Never force push to the release branch.',
  'Always use tabs in this repo.',
  'Never use tabs in this repo.',
  'Always squash commits.',
  'Never commit to main, and always squash commits.',
  'From now on, use pnpm, not npm.',
  'From now on, use npm, not pnpm.',
  'Work in a feature branch',
];
const CHECKS = ['just lint --fix', 'just test', 'just typecheck', 'just build'];
const ASIDE = { quote: 'Zanzibar is our staging box', text: 'Deploy to the staging host first.' };

const BEATS = {
  states: (told, rules) => told.says(rules.join(' ')).replies('Understood.'),
  lists: (told, rules) => told.says(`Rules for this repo:\n\n${rules.map((rule) => `- ${rule}`).join('\n')}`),
  echoes: (told, rules) => told.replies(`As you said: ${rules[0]}`),
  remarks: (told, rules) => told.says(`${ASIDE.quote}. ${rules[0]}`),
  checks: (told, _, commands) => checks(told, ...commands),
  checksAsUsual: (told) => checks(told, ...CHECKS.slice(0, 2)),
  checksOtherwise: (told) => checks(told, ...CHECKS.slice(2)),
  stumbles: (told) => told.runs('just lint --csv', { fails: 'Error: unknown flag: --csv' }).runs('just lint --fix'),
  disproves: (told) => told.runs('just lint --csv', { prints: 'ok' }),
  lacksProgram: (told) =>
    told
      .runs('python tools/sum.py', { fails: 'zsh: command not found: python', exitCode: 127 })
      .runs('python3 tools/sum.py'),
  isPuzzled: (told) =>
    told.runs('curlish stock', { fails: 'error: the stock is not reachable from a laptop' }).runs('shopctl tunnel'),
  fixes: (told) =>
    told
      .runs('just test', { fails: 'FAIL src/total.test.ts > adds tax\nAssertionError: expected 10 to be 12' })
      .edits('src/total.ts', 'net', 'net + tax')
      .runs('just test', { prints: 'Tests 4 passed' }),
  decides: (told) => told.answers('Which database should the shop use?', 'SQLite', ['SQLite', 'Postgres']),
};

const beat = fc.tuple(
  fc.constantFrom(...Object.keys(BEATS)),
  fc.shuffledSubarray(RULES, { minLength: 1, maxLength: 3 }),
  fc.subarray(CHECKS, { minLength: 2 }),
);
const session = fc.record({
  folder: fc.constantFrom('/work/shop', '/work/shop', '/work/shop', '/work/blog'),
  isFork: fc.constantFrom(false, false, false, false, true),
  beats: fc.array(beat, { minLength: 2, maxLength: 5 }),
});
const history = fc.record({
  sessions: fc.array(session, { minLength: 4, maxLength: 9 }),
  hasModel: fc.boolean(),
  edits: fc.array(
    fc.tuple(fc.nat(), fc.constantFrom({ pinned: true }, { status: 'rejected' }, { scope: 'global' }, 'guard')),
  ),
  age: fc.constantFrom('fresh', 'thinned', 'upgraded'),
  targets: fc.array(
    fc.tuple(fc.constantFrom('lesson', 'lesson', 'lesson', 'session', 'session', 'project'), fc.nat()),
    {
      minLength: 2,
      maxLength: 3,
    },
  ),
});

function storiesOf(sessions) {
  const stories = [];
  for (const [index, { folder, isFork, beats }] of sessions.entries()) {
    const told = story({ id: `session-${index}`, folder, day: index + 1 });
    const parent = isFork ? stories.findLast((each) => each.folder === folder) : undefined;
    told.records.push(...(parent?.records ?? []).map((record) => ({ ...record, sessionId: told.id })));
    told.says('Go on with the cart');
    for (const [name, ...values] of beats) BEATS[name](told, ...values);
    stories.push(told);
  }
  return stories;
}

async function answerAsModel(w) {
  for (const request of (await w.api('GET /v1/model/requests', { kind: 'listen' })).requests) {
    const isSaid = blockOf(request, 'messages').some(({ user }) => user?.includes(ASIDE.quote));
    await w.api('POST /v1/model/requests/:id', {
      id: request.id,
      reply: replyTo(request, { heard: isSaid ? [ASIDE] : [] }),
    });
  }
  const remedy = { n: 1, words: 'shopctl tunnel', how: 'instead' };
  await answerAll(w, 'reflect', {
    failures: [{ id: 0, why: 'Only the cluster serves it.', remedy, anyName: false, warn: true }],
  });
}

const pick = (items, number) => items[number % items.length];

async function worldOf({ sessions, hasModel, edits, age }) {
  const w = world();
  await w.learn(...storiesOf(sessions));
  if (hasModel) await answerAsModel(w);
  for (const [number, edit] of edits) {
    const lessons = (await w.lessons()).filter(
      ({ guard, status }) => edit !== 'guard' || (guard && status === 'active'),
    );
    const id = pick(lessons, number)?.id;
    if (id && edit === 'guard') await w.api('PATCH /v1/guards/:id', { id, mode: 'deny' });
    else if (id) await w.api('PATCH /v1/lessons/:id', { id, ...edit });
  }
  if (age === 'thinned') {
    await w.learn(uneventful({ day: 70 }));
    w.pass({ days: 2 });
  }
  if (age === 'upgraded') await w.restart(() => w.sql(`UPDATE meta SET value = '0.0.1' WHERE name = 'version'`));
  await w.sync();
  return w;
}

it(
  'takes exactly what it listed, and nothing new appears',
  async () => {
    const kinds = new Set();
    await fc.assert(
      fc.asyncProperty(history, async (generated) => {
        const w = await worldOf(generated);
        for (const [what, number] of generated.targets) {
          const candidates = {
            lesson: await w.lessons(),
            session: (await w.api('GET /v1/sessions', {})).sessions,
            project: (await w.api('GET /v1/projects', {})).projects,
          };
          const chosen = pick(candidates[what], number);
          if (!chosen) continue;
          const { lessons } = await forgetExactly(w, { [what]: chosen.id });
          kinds.add(what);
          if (what === 'lesson') expect(lessons.map(({ id }) => id)).toEqual([chosen.id]);
        }
      }),
      { endOnFailure: true, ...(RUNS ? { numRuns: RUNS } : { numRuns: 12, seed: 14 }) },
    );
    expect(kinds).toEqual(new Set(['lesson', 'project', 'session']));
  },
  RUNS ? 0 : undefined,
);
