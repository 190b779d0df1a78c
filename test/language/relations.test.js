import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { isOneOff } from '../../src/language/grammar.ts';
import { relate, ruleKey } from '../../src/language/relations.ts';

const PAIRS = {
  same: [
    ['Always use pnpm in this repo, never npm.', 'use pnpm instead of npm'],
    ['Use pnpm', 'We use pnpm, not npm'],
    ['Prefer tabs over spaces', 'Use tabs rather than spaces'],
    ['Never commit to main', "Please don't commit directly to master!"],
    ['From now on, run the linter before committing', 'Before you commit, always lint'],
    ['Never skip the tests', 'Always run the tests'],
    ["Don't force-push", 'Never force push because it loses work'],
    ['Secrets must never be logged', 'Do not log secrets'],
    ['No emojis in pull requests', "Don't use emojis in PRs"],
    ['Never amend', 'Never amend. Otherwise reviewers get lost.'],
    ['Use `uv`', 'use uv'],
    ['提交前先跑测试', '提交前先跑测试。'],
  ],
  opposite: [
    ['use tabs', 'never use tabs'],
    ['use pnpm, not npm', 'use npm, not pnpm'],
    ['Use pnpm, not npm', 'Always use npm'],
    ['Always use pnpm', 'From now on use yarn'],
    ['Use tabs for indentation', 'Indent with spaces'],
    ['Never commit to main', 'From now on commit straight to main'],
    ["Use a feature branch, don't commit to main", 'Always commit to main'],
    ['Put tests in spec/, not in src/', 'Put tests in src/, not in spec/'],
    ['Use settings.json, not settings.local.json', 'Use settings.local.json, not settings.json'],
    ['Always run the linter before committing', 'Stop running the linter before committing'],
    ['Always add comments', 'Never add comments'],
    ['Use default exports', 'Default exports are forbidden'],
    ['Siempre usa tabs', 'Nunca usa tabs'],
    ['使用分号', '不要使用分号'],
  ],
  tension: [
    ['Never use mocks', 'Always mock the payment gateway'],
    ['Never use tabs', 'Use tabs in Makefiles'],
    ['Never commit without asking', 'Always commit after each task'],
    ['Merge main into develop', 'Merge develop into main'],
    ['Build, then test', 'Test, then build'],
    ['Use tabs in Go, spaces in YAML', 'Use spaces in Go, tabs in YAML'],
    ['Never use npm, yarn or bun', 'Use yarn'],
    ['Keep lines under 80 characters', 'Keep lines under 100 characters'],
  ],
  unrelated: [
    ['Never commit to main', 'Never push to main'],
    ['Always run the tests', 'Always write tests'],
    ['Run lint before tests', 'Run tests before lint'],
    ['Run the tests before committing', 'Run the tests after committing'],
    ['Use tabs in Go files', 'Never use tabs in YAML files'],
    ['Never commit secrets', 'Always commit the lockfile'],
    ['Never commit without asking', 'Use conventional commits'],
    ['Never edit src/a.ts', 'Never edit src/b.ts'],
    ['Never use --force', 'Never use --force-with-lease'],
    ['Never stop the server', 'Always run the server'],
    ['Use C++', 'Use C#'],
    ['Push only if CI is green', 'Push only if CI is not green'],
    ['👍', '🎉'],
  ],
};

describe.each(Object.entries(PAIRS))('%s', (relation, pairs) => {
  it.each(pairs)('"%s" and "%s"', (a, b) => {
    expect([relate(a, b), relate(b, a)]).toEqual([relation, relation]);
    expect(ruleKey(a) === ruleKey(b) && relation !== 'same').toBe(false);
  });
});

it('never takes a rule for its own negation', () => {
  const word = fc.stringMatching(/^[b-df-hj-np-tv-z]{5,8}$/);
  fc.assert(
    fc.property(fc.uniqueArray(word, { minLength: 1, maxLength: 12 }), (words) => {
      expect(relate(`Always ${words.join(' ')}`, `Never ${words.join(' ')}`)).toBe('opposite');
    }),
  );
});

it.each([
  ['commit to main this time', true],
  ['use npm for now', true],
  ['Just this once, skip the hook', true],
  ["don't push yet", true],
  ['temporarily disable the check', true],
  ['这次直接提交', true],
  ['never commit temporary files', false],
  ['use pnpm, and not just this time', false],
  ['never keep one-off scripts', false],
  ['from now on use npm', false],
  ['use npm in this repo', false],
])('"%s" is a one-off: %s', (message, expected) => {
  expect(isOneOff(message)).toBe(expected);
});
