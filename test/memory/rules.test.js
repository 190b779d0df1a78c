import { describe, expect, it } from 'vitest';
import { habitsIn } from '../../src/detect/habits.ts';
import { notesOf } from '../../src/detect/notes.ts';
import { rulesIn } from '../../src/detect/rules/index.ts';
import { conflictsAmong } from '../../src/memory/reversals.ts';
import { consolidateRules } from '../../src/memory/rules.ts';
import { story } from '../support/transcript.js';

const findingsOf = (told) => [rulesIn, habitsIn, notesOf].flatMap((detect) => detect(told.session()));
/** One session a day, each with one message. */
const heard = (...messages) => messages.flatMap((message, day) => findingsOf(story({ day: day + 1 }).says(message)));
const draftsOf = (...messages) => consolidateRules(heard(...messages), []);
const sessionsOf = ({ findings }) => new Set(findings.map(({ evidence }) => evidence.session)).size;

describe('rewordings', () => {
  it('merge under the fullest wording, and gain rank and confidence', () => {
    const [once] = draftsOf('Always use pnpm');
    const drafts = draftsOf('Always use pnpm', 'we use pnpm, not npm', 'From now on use pnpm');
    expect(drafts).toMatchObject([{ text: 'we use pnpm, not npm', origin: 'user', trusted: true }]);
    expect(sessionsOf(drafts[0])).toBe(3);
    expect(once.rank).toBe(1);
    expect(drafts[0].rank).toBeGreaterThan(once.rank);
    expect(drafts[0].confidence).toBeGreaterThan(once.confidence);
  });

  it('never include an opposite', () => {
    expect(draftsOf('Always use tabs', 'Never use tabs', 'use pnpm, not npm', 'use npm, not pnpm')).toHaveLength(4);
  });

  it("keep the person's words and origin over a model's", () => {
    const [byModel, byPerson] = heard('Always use pnpm, never npm', 'Always use pnpm').filter(({ trusted }) => trusted);
    const drafts = consolidateRules([{ ...byModel, origin: 'model' }, byPerson], []);
    expect(drafts).toMatchObject([{ text: 'Always use pnpm', origin: 'user' }]);
  });

  it('stay apart when they come from different files, or from a file and a session', () => {
    const [rule] = heard('Never commit to main');
    const sources = [undefined, 'CLAUDE.md', 'AGENTS.md', 'CLAUDE.md'];
    const findings = sources.map((source, id) => ({ ...rule, id: `${id}`, source }));
    expect(consolidateRules(findings, []).map((draft) => draft.findings.length)).toEqual([1, 2, 1]);
  });

  it('make a rule global when one of them does', () => {
    expect(draftsOf('Always sign commits', 'Always sign commits in all my projects')).toMatchObject([
      { scope: 'global' },
    ]);
  });

  it("gain nothing from the agent's ungrounded notes", () => {
    const echoes = [2, 3, 4].flatMap((day) =>
      findingsOf(story({ day }).says('go').replies('Worth keeping: Always use pnpm')),
    );
    const stated = heard('Always use pnpm');
    expect(consolidateRules([...stated, ...echoes], [])).toEqual(consolidateRules(stated, []));
    expect(consolidateRules(echoes, [])).toEqual(consolidateRules(echoes.slice(0, 1), []));
  });
});

describe('a doubtful statement', () => {
  it('rises in the queue when it is made again, and still waits there', () => {
    const [[once], [twice]] = [draftsOf("don't use mocks"), draftsOf("don't use mocks", 'Do not use mocks!')];
    expect(twice.trusted).toBe(false);
    expect(twice.confidence).toBeGreaterThan(once.confidence);
  });

  it('is no habit for a long message that was only sent again', () => {
    const message = `Port the billing module to the ledger service, starting with refunds and ending with invoices. Don't use mocks.`;
    expect(draftsOf(message, message, message)).toMatchObject([{ trusted: false, detail: { category: 'rule' } }]);
  });
});

describe('habits', () => {
  const requests = [
    'Add dark mode, use a feature branch',
    'Fix the login bug on a feature branch',
    'Use a feature branch. Rename the CLI.',
  ];

  it('are proposed after three sessions, however the phrase was wrapped, ahead of other candidates', () => {
    const drafts = draftsOf(...requests, 'I prefer early returns').sort((a, b) => b.confidence - a.confidence);
    expect(drafts).toMatchObject([
      { text: 'use a feature branch', origin: 'observed', trusted: false, detail: { category: 'habit' } },
      { origin: 'user', trusted: false },
    ]);
    expect(sessionsOf(drafts[0])).toBe(3);
  });

  it('show every session that made them one, however firmly it was said', () => {
    const drafts = draftsOf(
      'I prefer small commits',
      ...['Fix the typo', 'Add a flag'].map((task) => `${task}, use small commits`),
    );
    expect(drafts).toMatchObject([{ origin: 'user', detail: { category: 'habit' } }]);
    expect(sessionsOf(drafts[0])).toBe(3);
  });

  it('need three sessions, not three messages', () => {
    expect(draftsOf(...requests.slice(1))).toEqual([]);
    expect(consolidateRules(findingsOf(requests.reduce((told, message) => told.says(message), story())), [])).toEqual(
      [],
    );
  });

  it('are not proposed once the person has made a rule of it', () => {
    expect(draftsOf(...requests, 'Always use a feature branch')).toMatchObject([{ origin: 'user', trusted: true }]);
  });

  it('do not count a ban with the order that it bans', () => {
    expect(
      draftsOf(...requests.slice(1), "Fix the typo, don't use a feature branch").map(({ origin }) => origin),
    ).not.toContain('observed');
  });

  it('keep the negation that two verbs share', () => {
    const drafts = draftsOf(
      ...['docs', 'lexer', 'cache'].map((part) => `Fix the ${part}, but don't commit and push the branch`),
    );
    expect(drafts.map(({ text }) => text)).toEqual(["don't commit and push the branch"]);
  });

  it.each([
    'run the tests',
    'yes, go ahead',
    'Tidy up, then open a PR',
    '## Task\nFix it\n## Style\nUse small commits',
    'Tidy up, use a feature branch this time',
  ])('are not made of "%s"', (message) => {
    expect(draftsOf(message, message, message)).toEqual([]);
  });

  it('are found in any script when an item is listed again and again', () => {
    const drafts = draftsOf(...['加上搜索', '修复登录', '更新依赖'].map((task) => `${task}\n- 完成后请先运行全部测试`));
    expect(drafts).toMatchObject([{ text: '完成后请先运行全部测试', origin: 'observed' }]);
  });
});

describe('conflicts', () => {
  const among = (drafts) =>
    conflictsAmong(drafts).map(({ between, clear }) => [...between.map(({ text }) => text), clear]);

  it.each([
    ['a reversal is clear', 'Always use tabs', 'Never use tabs', true],
    ['so is the choice of a rival', 'Always use npm', 'From now on use pnpm', true],
    ['so is a switch of tools', 'always install packages with yarn', 'We switched from yarn to bun', true],
    ['of any tools', 'Always format dates with moment', 'We moved from moment to date-fns', true],
    ['for any occasion', 'Always run yarn test before pushing', 'We switched from yarn to bun', true],
    ['so is a ban of the tool', 'always install packages with yarn', 'We no longer use yarn', true],
    ['or a switch to its rival', 'always install packages with yarn', 'We switched to bun', true],
    ['or its rival', 'always install packages with yarn', 'From now on use bun', true],
    ['an exception that comes later is doubtful', 'We switched from yarn to bun', 'Always publish with yarn', false],
    ['a ban of a word is doubtful', 'Always squash fixups', 'Never squash', false],
    ['a narrower rule is doubtful', 'Never use mocks', 'Always mock the clock', false],
    ['another limit is doubtful', 'Always keep lines under 80 chars', 'Always keep lines under 120 chars', false],
    ['a candidate overrules nothing', 'Always use mocks', "Don't use mocks", false],
    ["one project's rule does not end a global one", 'Always use tabs in all my projects', 'Never use tabs', false],
  ])('%s', (_, earlier, later, clear) => {
    const drafts = draftsOf(earlier, later);
    expect([among(drafts), among(drafts.toReversed())]).toEqual([[[earlier, later, clear]], [[earlier, later, clear]]]);
  });

  it('does not let a model overrule the person', () => {
    const [stated, inferred] = draftsOf('Always use tabs', 'Never use tabs');
    expect(conflictsAmong([stated, { ...inferred, origin: 'model' }])).toMatchObject([{ clear: false }]);
  });

  it('sees none in a one-off order or a passing mention', () => {
    expect(
      among(draftsOf('Never commit to main', 'commit to main this time', 'Fix the typo and commit to main')),
    ).toEqual([]);
  });

  it('finds the one reversal among many rules that share their words', () => {
    const rules = Array.from({ length: 400 }, (_, index) => `Always import module${index} through the barrel`);
    expect(among(draftsOf(...rules, 'Never import module7 through the barrel'))).toEqual([
      [rules[7], 'Never import module7 through the barrel', true],
    ]);
  });
});
