import { describe, expect, it } from 'vitest';
import { Insights } from '../../src/core/insights.ts';
import { summarise } from '../../src/detect/summary/index.ts';
import { insightsOf } from '../../src/memory/insights/index.ts';
import { story } from '../support/transcript.js';

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function session(told, fields) {
  const { id, startedAt, endedAt } = told.session();
  return {
    id,
    startedAt,
    endedAt,
    project: 'shop',
    headless: false,
    complete: true,
    summary: summarise(told.session()),
    ...fields,
  };
}

function lesson(id, sessions, fields) {
  return {
    id,
    kind: 'gotcha',
    origin: 'observed',
    status: 'active',
    aliases: [],
    project: 'shop',
    text: `Lesson ${id}`,
    detail: { kind: 'gotcha', issue: `Issue ${id}`, cost: 2 * sessions.length },
    evidence: sessions.map((each) => ({ session: each.id, uuid: null, at: each.startedAt, quote: 'It failed' })),
    frequency: sessions.length,
    confidence: 0.9,
    uses: 0,
    successes: 0,
    ...fields,
  };
}

const rule = (id, sessions, text, fields) =>
  lesson(id, sessions, { kind: 'semantic', origin: 'user', detail: { kind: 'semantic' }, text, ...fields });
const delivery = (fields) => ({
  hook: 'SessionStart',
  moment: 'start',
  callId: null,
  lessons: [],
  tokens: 0,
  milliseconds: 1,
  ...fields,
});
const insights = (history) =>
  Insights.parse(insightsOf({ sessions: [], lessons: [], bySession: new Map(), deliveries: [], ...history }));
const bugFix = (day = 1) => story({ day }).says('Fix the crash in the export').edits('lib/export.js');
const gapsOf = (history) => insights(history).gaps;

it('gives no rate and no gap for an empty history', () => {
  expect(insights({})).toMatchObject({
    weeks: [],
    trend: { recent: null, before: null },
    hintRecovery: { total: 0, rate: null },
    lessonSuccess: { total: 0, rate: null },
    gaps: [],
  });
});

it('counts by week, keeps quiet weeks, and takes no first sight for a repeat', () => {
  // 1 March 2026 is a Sunday.
  const sessions = [1, 2, 3, 16].map((day) => session(bugFix(day)));
  const history = {
    sessions,
    lessons: [lesson(1, sessions)],
    deliveries: [delivery({ session: sessions[3].id, tokens: 70 })],
  };
  expect(insights(history).weeks).toEqual([
    { week: '2026-02-23', sessions: 1, repeats: 0, lessons: 1, injectedTokens: 0 },
    { week: '2026-03-02', sessions: 2, repeats: 2, lessons: 0, injectedTokens: 0 },
    { week: '2026-03-09', sessions: 0, repeats: 0, lessons: 0, injectedTokens: 0 },
    { week: '2026-03-16', sessions: 1, repeats: 1, lessons: 0, injectedTokens: 70 },
  ]);
});

it('compares repeats per session in the last four weeks with the four before', () => {
  const [early, late] = [times(10, () => session(bugFix(2))), times(10, () => session(bugFix(40)))];
  const lessons = [lesson(1, [...early.slice(0, 7), ...late.slice(0, 2)])];
  expect(insights({ sessions: [...late, ...early], lessons }).trend).toMatchObject({
    before: 0.6,
    recent: 0.2,
    from: late[0].startedAt,
    to: late[0].startedAt,
  });
});

it('finds a rule that two projects share, and never takes its opposite for it', () => {
  const [shop, blog, wiki] = ['shop', 'blog', 'wiki'].map((project) => session(bugFix(), { project }));
  const lessons = [rule(1, [shop], 'Always use tabs'), rule(2, [blog], 'Use tabs.'), rule(3, [wiki], 'Never use tabs')];
  expect(insights({ sessions: [shop, blog, wiki], lessons }).acrossProjects).toMatchObject([
    { lessons: [1, 2], projects: ['blog', 'shop'], sessions: 2 },
  ]);
});

it('ranks repeats by the calls that they cost, without single or rejected ones', () => {
  const sessions = times(4, () => session(bugFix()));
  const lessons = [
    lesson(1, sessions.slice(0, 2)),
    lesson(2, sessions.slice(0, 3)),
    lesson(3, sessions.slice(0, 1)),
    lesson(4, sessions, { status: 'rejected' }),
  ];
  expect(insights({ sessions, lessons }).costliestRepeats.map(({ id, calls }) => [id, calls])).toEqual([
    [2, 6],
    [1, 4],
  ]);
});

it('takes a hint for recovered only when a related call then worked', () => {
  const sessions = times(10, (index) =>
    session(
      story()
        .runs('gh pr diff 4 --stat', { fails: 'unknown flag' })
        .runs(index < 7 ? 'gh pr diff 4' : 'ls'),
    ),
  );
  const hints = sessions.map(({ id, summary }) =>
    delivery({ session: id, moment: 'after-call', callId: Object.keys(summary.setbacks)[0], tokens: 20 }),
  );
  expect(insights({ sessions, deliveries: hints }).hintRecovery).toMatchObject({ count: 7, total: 10, rate: 0.7 });
  const silences = hints.map((hint) => ({ ...hint, tokens: 0 }));
  expect(insights({ sessions, deliveries: silences }).hintRecovery.total).toBe(0);
});

it('rates the lessons used more than three times, retired ones too, in the sessions that were told them', () => {
  const lessons = [lesson(1, [], { aliases: [9] }), lesson(2, [], { status: 'retired' }), lesson(3, [])];
  const uses = (count, held) => ({
    calls: {},
    held: Object.fromEntries(times(count, (index) => [`s${index}`, index < held])),
  });
  const bySession = new Map([
    [1, uses(20, 20)],
    [2, uses(4, 1)],
    [3, uses(3, 3)],
  ]);
  const deliveries = times(6, (index) => delivery({ session: `s${index}`, lessons: [9, 2, 3] }));
  expect(insights({ lessons, bySession, deliveries }).lessonSuccess).toMatchObject({
    lessons: 2,
    total: 10,
    rate: 0.7,
  });
  expect(insights({ lessons, bySession }).lessonSuccess).toMatchObject({ total: 0, rate: null });
});

it('gives percentiles only for a hook with enough calls', () => {
  const deliveries = [...times(100, (index) => delivery({ milliseconds: 100 - index })), delivery({ hook: 'Stop' })];
  expect(insights({ deliveries }).hookLatency).toEqual([
    { hook: 'SessionStart', calls: 100, median: 50, p95: 95 },
    { hook: 'Stop', calls: 1, median: null, p95: null },
  ]);
});

it('rates success on the finished, interactive sessions whose outcome is known', () => {
  const reviewed = (outcome) => bugFix().uses('Task', { subagent_type: 'reviewer' }).runs('npm test', outcome);
  const sessions = [
    ...times(4, () => session(reviewed())),
    session(reviewed({ fails: 'FAIL' })),
    session(bugFix()),
    session(reviewed(), { complete: false }),
    session(reviewed(), { headless: true }),
  ];
  expect(insights({ sessions })).toMatchObject({
    byTaskType: [{ taskType: 'bug', sessions: 6, success: { count: 4, total: 5, rate: 0.8 } }],
    bySubagent: [{ subagent: 'reviewer', runs: 5, success: { rate: 0.8 } }],
  });
});

describe('a gap', () => {
  const sessionsOf = (tell) => (count) => ({ sessions: times(count, (index) => session(tell(bugFix(index + 1)))) });
  const said = (count) => times(count, () => session(bugFix()));

  it.each([
    ['late-corrections', 'rule', 2, sessionsOf((told) => told.replies('Fixed.').says('It still crashes'))],
    ['low-success', 'skill', 5, sessionsOf((told) => told.runs('npm test', { fails: 'FAIL' }))],
    ['escalations', 'rule', 3, sessionsOf((told) => told.interrupts())],
    ['uncovered-task', 'subagent', 5, sessionsOf((told) => told.edits('lib/csv.js').edits('lib/pdf.js'))],
    ['repeated-explanation', 'rule', 3, (count) => ({ lessons: [rule(1, said(count), 'Use pnpm')] })],
    ['low-confidence', 'rule', 2, (count) => ({ lessons: [lesson(1, said(count), { confidence: 0.6 })] })],
  ])('of %s suggests a %s from %i sessions on', (kind, suggested, count, historyOf) => {
    expect(gapsOf(historyOf(count - 1))).toEqual([]);
    const gaps = gapsOf(historyOf(count));
    expect(gaps).toMatchObject([{ kind, project: 'shop', suggestion: { kind: suggested } }]);
    expect(gaps[0].evidence).not.toEqual([]);
  });
});
