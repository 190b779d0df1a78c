import { describe, expect, it } from 'vitest';
import { consolidatePitfalls } from '../../src/memory/pitfalls.ts';
import { draftsFrom, linesFrom, stumbles } from '../support/pitfalls.js';

const quiet = (s) => s.runs('ls');
const times = (count, tale) => Array.from({ length: count }, () => tale);
const badFlag = (...later) => stumbles('tofu plan --short', 'unknown flag: --short', ...later);
const guesses = (name) => (s) => s.reads(`spec/support/${name}`, { fails: 'File does not exist.' });
const rankOf = (tales) => draftsFrom(tales)[0].rank;

it('tells the remedy that worked most often', () => {
  const tales = [badFlag('tofu plan --brief'), badFlag('tofu plan --brief'), badFlag('tofu plan --json'), badFlag()];
  expect(draftsFrom(tales)).toMatchObject([
    { text: '`tofu plan` has no `--short` option; `--brief` worked.', findings: { length: 4 } },
  ]);
});

it('prefers a safe remedy to a held-back one', () => {
  const [draft] = draftsFrom([badFlag('tofu plan --brief'), ...times(2, badFlag('tofu plan --force'))]);
  expect(draft.detail).toEqual({
    kind: 'gotcha',
    issue: '`tofu plan` has no `--short` option',
    cause: 'usage_error',
    solution: '`--brief` worked',
    cost: 3,
  });
});

it.each([
  ['npm run', (name) => `npm error Missing script: "${name}"`],
  ['shopctl', (name) => `Error: unknown command "${name}"`],
])('drops the stand-in for what `%s` lacks once that is gone too', (program, lacks) => {
  const cured = stumbles(`${program} typecheck`, lacks('typecheck'), `${program} type-check`);
  const gone = stumbles(`${program} type-check`, lacks('type-check'), `${program} build`);
  expect(draftsFrom([cured])[0].detail.solution).toContain('type-check');
  expect(draftsFrom([cured, gone])[0].detail.solution).toBeNull();
});

it('tells wrong guesses that one folder cures in one line', () => {
  const moved = (name) => (s) => guesses(name)(s).reads(`test/helpers/${name}`);
  expect(linesFrom([guesses('a.rb'), guesses('b.rb'), guesses('c.rb')])).toEqual([]);
  expect(linesFrom([moved('a.rb'), moved('b.rb')])).toEqual([
    expect.stringMatching(/`spec\/support\/b.rb` or `a.rb`.*`test\/helpers\/`/),
  ]);
});

it('counts a session once', () => {
  const fails = (s, region) => s.runs(`shopctl sync ${region}.db`, { fails: 'error: the ledger is locked' });
  expect(linesFrom([(s) => ['eu', 'us', 'uk'].reduce(fails, s)])).toEqual([]);
});

it('offers no hint that would only repeat the error', () => {
  expect(draftsFrom(times(2, badFlag()))).toMatchObject([{ keys: [] }]);
});

describe('rank', () => {
  it('grows with recurrence', () => {
    expect(rankOf(times(3, badFlag()))).toBeGreaterThan(rankOf([badFlag(), quiet, badFlag()]));
  });

  it('is higher with a remedy', () =>
    expect(rankOf([badFlag(), badFlag('tofu plan --brief')])).toBeGreaterThan(rankOf(times(2, badFlag()))));

  it('stays below that of a stated rule', () =>
    expect(rankOf(times(60, badFlag('tofu plan --brief')))).toBeLessThan(1));

  it('is zero for a guess until it comes back', () => {
    const guess = (s) => guesses('tax.rb')(s).reads('lib/tax.rb');
    expect(rankOf([guess])).toBe(0);
    expect(rankOf([guess, guess])).toBeGreaterThan(0);
  });

  it('falls to zero when a pitfall stays away, the later the more often it came', () => {
    const cured = badFlag('tofu plan --brief');
    expect(rankOf([cured])).toBeGreaterThan(0);
    expect(rankOf([cured, ...times(60, quiet)])).toBe(0);
    expect(rankOf([...times(6, cured), ...times(60, quiet)])).toBeGreaterThan(0);
  });
});

it.each([
  ['model', true],
  ['imported', false],
])('takes a finding of origin %s as it is', (origin, trusted) => {
  const detail = {
    kind: 'gotcha',
    issue: 'Seeds need Redis',
    cause: 'They enqueue jobs',
    solution: null,
    heldBack: 'FORCE=1 worked',
    cost: 1,
  };
  const evidence = { session: null, uuid: null, at: '2026-03-01T00:00:00Z', quote: 'Seeds need Redis' };
  const finding = {
    id: 'a',
    key: 'seeds',
    origin,
    scope: 'project',
    text: 'Seeds need Redis.',
    trusted,
    confidence: 0.6,
    detail,
    evidence,
    events: [],
  };
  expect(consolidatePitfalls([finding], [], () => [])).toMatchObject([
    { origin, trusted, detail, text: 'Seeds need Redis.', approvedText: 'Seeds need Redis; FORCE=1 worked.' },
  ]);
});
