// Lines that would look like lessons, and would not be true.
import { expect, it } from 'vitest';
import { rulesIn } from '../../src/detect/rules/index.ts';
import { linesFrom, stumbles } from '../support/pitfalls.js';
import { story } from '../support/transcript.js';

it('takes no name between backticks in a message for a missing program', () => {
  const tale = (session) =>
    session.runs('git commit -m "Rename `sumLines` for clarity"', { fails: 'zsh: command not found: sumLines' });
  expect(linesFrom([tale]).join()).not.toContain('PATH');
});

it('takes no name that was searched for as the place of a file', () => {
  const tale = (session) =>
    session
      .reads('src/ui/basket.ts', { fails: 'File does not exist.' })
      .runs('find . -name basket.ts', { prints: './lib/basket.ts' });
  expect(linesFrom([tale])).toEqual(['There is no `src/ui/basket.ts`; it is `lib/basket.ts`.']);
});

it('takes no folder of tests for the place of the code that they mirror', () => {
  const tale = (session) =>
    session
      .runs('rg rate src/taxes', { fails: 'rg: src/taxes: No such file or directory' })
      .runs('cat test/taxes/vat.js', { prints: 'rate' });
  expect(linesFrom([tale])).toEqual([]);
});

it('offers no file in place of another that was searched beside it', () => {
  const tale = (session) =>
    session
      .runs('rg zod package.json package-lock.json', { fails: 'rg: package-lock.json: No such file or directory' })
      .runs('rg zod package.json', { prints: 'zod' });
  expect(linesFrom([tale])).toEqual([]);
});

it("takes no path's extension for a name that was misspelled", () => {
  const tale = (session) =>
    session
      .runs(`node -p "require('tax/package.json').version"`, { fails: "Error: Cannot find module 'tax/package.json'" })
      .runs(`node -p "JSON.parse(require('tax/package').version)"`, { prints: '1' });
  expect(linesFrom([tale]).join()).not.toContain('JSON.parse');
});

it('takes no ban on force pushes for a ban on pushes', () => {
  const fails =
    'remote: error: GH013: Repository rule violations found for refs/heads/main.\nremote: - Cannot force-push';
  expect(linesFrom([(session) => session.runs('git push -f origin main', { fails })]).join()).not.toContain(
    'protected',
  );
});

it('takes no dated name for a missing program', () => {
  const tale = (session) => session.runs('20260420.md', { fails: 'zsh: command not found: 20260420.md' });
  expect(linesFrom([tale])).toEqual([]);
});

it('takes the status of a command that only looks for its answer', () => {
  const tale = (session) =>
    session.runs('gh pr checks', { fails: 'Exit code 8\nbuild\tpending\nlint\tpending\ndocs\tpass' });
  expect(linesFrom([tale, tale])).toEqual([]);
});

it("takes no other process's passing lock for a fact", () => {
  const tale = stumbles('git commit -m Tidy', "fatal: Unable to create '/work/shop/.git/index.lock': File exists.");
  expect(linesFrom([tale, tale])).toEqual([]);
});

it.each([
  "When exporting reports, let's also run the formatter on them",
  "let's print a blank line before each commit",
])('trusts no proposal for the product as a rule: %s', (message) => {
  expect(rulesIn(story().says(message).session()).filter(({ trusted }) => trusted)).toEqual([]);
});
