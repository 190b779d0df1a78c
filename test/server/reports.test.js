import { describe, expect, it } from 'vitest';
import { Insights } from '../../src/core/insights.ts';
import { ReportCard } from '../../src/core/report.ts';
import { tokensIn } from '../../src/core/text.ts';
import { sandbox } from '../support/sandbox.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const [WRONG, RIGHT, ERROR] = ['gh pr diff 7 --stat', 'gh pr diff 7 --name-only', 'unknown flag: --stat'];
const asked = (options) => story(options).says('Review the open pull request');
const stumbles = (options) => asked(options).runs(WRONG, { fails: ERROR }).runs(RIGHT);

describe('a report card', () => {
  it('tells what the session was given, at what cost, and what came up again all the same', async () => {
    const home = world();
    await home.learn(stumbles({ id: 'first', day: 1 }), stumbles({ id: 'second', day: 2 }));
    const briefing = await home.hook('SessionStart', { session_id: 'third', source: 'startup' });
    const tomorrow = Math.ceil((Date.now() - Date.UTC(2026, 2, 1)) / 86_400_000) + 2;
    await home.learn(stumbles({ id: 'third', day: tomorrow }));

    const cardOf = async (id) => ReportCard.strict().parse(await home.api('GET /v1/sessions/:id', { id }));
    const pitfall = { kind: 'gotcha', text: expect.stringContaining('--stat') };
    expect(await cardOf('first')).toMatchObject({ injectedTokens: 0, lessons: { given: [], learned: [pitfall] } });
    expect(await cardOf('third')).toMatchObject({
      project: 'shop',
      injectedTokens: tokensIn(briefing),
      lessons: { given: [{ ...pitfall, repeated: true }], learned: [], seenAgain: [pitfall] },
    });
  });

  it('credits a verification to the session that completed it', async () => {
    const home = world();
    await home.learn(stumbles({ day: 1 }), ...[2, 3, 4, 5, 6, 7].map((day) => asked({ day }).runs(RIGHT)));
    const { sessions } = await home.api('GET /v1/sessions', {});
    expect(sessions.map(({ lessons }) => lessons.verified.length)).toEqual([0, 1, 0, 0, 0, 0, 0]);
  });

  it('is found by the start of its id, when that is enough', async () => {
    const home = world();
    await home.learn(asked({ id: 'abc1' }), asked({ id: 'abd2' }));
    const get = (id) => home.api('GET /v1/sessions/:id', { id });
    expect((await get('abd')).id).toBe('abd2');
    await expect(get('ab')).rejects.toMatchObject({ status: 400, message: expect.stringContaining('abc1, abd2') });
    await expect(get('%')).rejects.toMatchObject({ status: 404, code: 'session_not_found' });
  });

  it('is listed by project and by page, the latest first', async () => {
    const home = world();
    await home.learn(
      ...[1, 2, 3].map((day) => asked({ id: `shop${day}`, day })),
      asked({ folder: '/work/blog', day: 4 }),
    );
    const first = await home.api('GET /v1/sessions', { project: 'shop', limit: 2 });
    const second = await home.api('GET /v1/sessions', { project: 'shop', limit: 2, cursor: first.next });
    expect([...first.sessions, ...second.sessions].map(({ id }) => id)).toEqual(['shop3', 'shop2', 'shop1']);
    expect(second.next).toBeNull();
  });
});

it('draws insights from transcripts and from the hints that hooks gave', async () => {
  const home = world();
  await home.learn(stumbles({ day: 1 }), stumbles({ day: 2, folder: '/work/blog' }));
  const live = stumbles({ day: 3 });
  const call = live.records.flatMap(({ message }) => message.content).find(({ type }) => type === 'tool_use');
  const failure = { tool_name: 'Bash', tool_input: call.input, tool_use_id: call.id, error: `Exit code 1\n${ERROR}` };
  const hint = await home.hook('PostToolUseFailure', { session_id: live.id, ...failure });
  await home.learn(live);

  const insights = Insights.parse(await home.api('GET /v1/insights', {}));
  expect(insights).toMatchObject({
    sessions: 3,
    acrossProjects: [{ projects: ['blog', 'shop'], sessions: 3 }],
    hintRecovery: { count: 1, total: 1, rate: null },
    hookLatency: [{ hook: 'PostToolUseFailure', calls: 1 }],
  });
  expect(insights.weeks.at(-1).injectedTokens).toBe(tokensIn(hint));
  expect(await home.api('GET /v1/insights', { project: 'blog' })).toMatchObject({ sessions: 1, hookLatency: [] });
});

it('gives a project its own share of a pitfall of the machine, and none of one that it never met', async () => {
  const home = world();
  const missing = (told) => told.runs('python x.py', { fails: 'bash: python: command not found', exitCode: 127 });
  const meets = (options, tries = 1) => {
    const told = asked(options);
    for (let count = 0; count < tries; count += 1) missing(told);
    return told.runs('python3 x.py');
  };
  await home.learn(
    ...[1, 2, 3].map((day) => meets({ day })),
    meets({ day: 4, folder: '/work/blog' }, 3),
    asked({ day: 5, folder: '/work/wiki' }),
  );
  const insightsOf = (project) => home.api('GET /v1/insights', { project });
  const pitfallsOf = async (project) => (await home.api('GET /v1/overview', { project })).everywhere.pitfalls;

  expect(await insightsOf()).toMatchObject({
    costliestRepeats: [{ project: null, sessions: 4, calls: 6 }],
    costliestProjects: [
      { project: 'blog', repeats: 1, calls: 3, tokens: 360 },
      { project: 'shop', repeats: 2, calls: 2, tokens: 240 },
      { project: 'wiki', repeats: 0, calls: 0, tokens: 0 },
    ],
  });
  expect(await insightsOf('blog')).toMatchObject({
    costliestRepeats: [{ sessions: 1, calls: 3 }],
    acrossProjects: [
      {
        byProject: [
          { project: 'blog', sessions: 1 },
          { project: 'shop', sessions: 3 },
        ],
      },
    ],
  });
  expect(await pitfallsOf('blog')).toMatchObject([{ frequency: 1, detail: { cost: 3 } }]);
  expect(await insightsOf('wiki')).toMatchObject({ costliestRepeats: [], acrossProjects: [] });
  expect(await pitfallsOf('wiki')).toEqual([]);
});

it('credits a lesson only with the later sessions that were told it', async () => {
  const home = world();
  const later = Array.from({ length: 12 }, (_, index) => asked({ day: index + 3 }).runs(RIGHT));
  await home.learn(stumbles({ day: 1 }), stumbles({ day: 2 }));
  for (const { id } of later.slice(0, 4)) await home.hook('SessionStart', { session_id: id, source: 'startup' });
  await home.learn(...later);
  expect((await home.lessons())[0].uses).toBeGreaterThanOrEqual(12);
  expect((await home.api('GET /v1/insights', {})).lessonSuccess).toMatchObject({ count: 4, total: 4, rate: null });
});

it('answers how something was fixed', async () => {
  const home = world();
  await home.learn(
    story()
      .says('CI is red')
      .runs('npm test', { fails: ' FAIL  cart.test.js > total > rounds to cents' })
      .edits('src/cart.js', 'return sum;', 'return toCents(sum);')
      .runs('npm test'),
  );
  const { results } = await home.api('GET /v1/search', { q: 'how did we fix the rounding of totals' });
  expect(results[0].text).toContain('toCents(sum)');
});

describe('the commands', () => {
  it('say that there is nothing to tell before anything is read', async () => {
    const box = sandbox();
    expect(await box.cli(['report'])).toMatchObject({ code: 1, stderr: expect.stringContaining('saidonce learn') });
    expect((await box.cli(['report', '--day', '2026-02-30'])).stderr).toContain('is not a day');
    expect(await box.cli(['insights'])).toMatchObject({ code: 0, stdout: expect.stringContaining('saidonce learn') });
  });

  it('report on the last session that did something, and admit to too little data, through a daemon', async () => {
    const box = sandbox();
    box.write(story({ id: 'worked' }).says('Fix the VAT').edits('src/vat.js').runs('npm test'), asked({ day: 2 }));
    await (await box.serve()).api('POST /v1/sync', {});

    const { stdout } = await box.cli(['report']);
    expect(stdout).toMatch(/^Fix the VAT\nworked · shop · main · 2026-03-01\n/);
    expect(stdout).toMatch(/^Outcome +success\./m);
    expect(stdout).toMatch(/^Tokens used +200 in, 40 out/m);
    expect(JSON.parse((await box.cli(['report', '--list', '--json'])).stdout).sessions).toHaveLength(2);
    expect((await box.cli(['insights'])).stdout).toMatch(/^ +bug +too little data \(1 session; 5 needed\)/m);
  });
});
