import { expect, it } from 'vitest';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const chosen = () => [story().answers('Which database should the shop use?', 'SQLite', ['SQLite', 'Postgres'])];
const checked = () => [1, 2, 3].map((day) => story({ day }).edits('cart.js').runs('just lint').runs('just test'));

const fixed = (failure, day = 1) =>
  story({ day })
    .runs('pnpm test', { fails: failure })
    .edits('src/total.ts', 'net', 'net + tax')
    .runs('pnpm test', { prints: 'Tests 4 passed' });
const redTest = () => [fixed('FAIL src/total.test.ts > adds tax\nAssertionError: expected 10 to be 12')];
const TYPE_ERROR = "src/total.ts(3,7): error TS2322: Type 'Net' is not assignable to type 'Gross'.";

it.each([
  ['a decision that the prompt reopens', chosen, 'Let the shop keep its database in Postgres', true],
  ['a decision whose other option is only named', chosen, 'Restart Postgres on the staging host', false],
  ['a workflow whose commands the prompt names', checked, 'Check why just lint and just test fail here', false],
  ['the fix of a test that fails again', redTest, '"adds tax" fails again', true],
  ["a fix whose test's feature is named", redTest, 'Write a page that adds tax to a quote', false],
  ['the fix of a compiler error that was seen once', () => [fixed(TYPE_ERROR)], TYPE_ERROR, false],
  ['the fix of one that keeps coming back', () => [fixed(TYPE_ERROR), fixed(TYPE_ERROR, 2)], TYPE_ERROR, true],
])('tells %s: $3', async (_, stories, prompt, isTold) => {
  const w = world();
  await w.learn(...stories());
  const [{ id }] = (await w.lessons()).filter(({ kind }) => kind !== 'gotcha');
  await w.hook('SessionStart', { source: 'startup' });
  expect((await w.hook('UserPromptSubmit', { prompt })).includes(`[#${id}]`)).toBe(isTold);
});
