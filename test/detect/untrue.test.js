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
