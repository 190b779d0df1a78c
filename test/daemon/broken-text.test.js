import { expect, it } from 'vitest';
import { partsOf } from '../../src/daemon/learning/worker/salvage.ts';
import { growthOf, LINEAR } from '../support/growth.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const session = story().says('Tidy the {"cart"} \\ module').says('Never force push.').says('Never commit to main.');
const [first, second, third] = session.records.map((record) => JSON.stringify(record));
const NULS = '\0'.repeat(4096);

it.each([
  ['a torn one', `${first.slice(0, 90)}${second}\n${third}\n`, 1],
  ['a torn one after it', `${second}${first.slice(0, 90)}\n${third}\n`, 1],
  ['a torn one between two', `${second}${first.slice(0, 90)}${third}\n`, 1],
  ['a whole one', `${second}${third}\n`, 0],
  ['NULs', `${NULS}${second}${NULS}\n${third}\n${NULS}`, 0],
  ['NULs, with no last newline', `${second}\n${NULS}${third}`, 0],
  ['a torn one and NULs', `${first.slice(0, 90)}${NULS}${second}\r\n${third}\n`, 1],
])('reads a record that is glued to %s', async (_, text, skippedLines) => {
  const home = world();
  home.file(home.pathOf(session), text);
  home.pass({ days: 1 });
  expect(await home.sync()).toMatchObject({ userMessages: 2, skippedLines });
  expect((await home.lessons()).map((lesson) => lesson.text).sort()).toEqual([
    'Never commit to main.',
    'Never force push.',
  ]);
});

it('finds the whole record wherever the one before it was torn', () => {
  for (let length = 1; length < first.length; length += 1)
    expect(partsOf(first.slice(0, length) + second, session.id).at(-1)).toBe(second);
});

it('does not take a part of a torn record for a record', async () => {
  const home = world();
  const inner = JSON.stringify({ type: 'user', message: { content: 'Never run the tests.' } });
  home.file(home.pathOf(session), `${first}\n{"type":"progress","data":${inner}\n`);
  expect(await home.sync()).toMatchObject({ userMessages: 1, skippedLines: 1 });
});

it.each(['{}', '{', '}', '\\', '\\"', '"', '\0a', '{"a":1}x'])('looks through %j, repeated, in linear time', (unit) => {
  expect(growthOf((size) => partsOf(`{${unit.repeat(size)}}`, 's'), 20_000)).toBeLessThan(LINEAR);
});

it('stores and tells only well-formed text, whichever field held half a character or a NUL', async () => {
  const home = world();
  const broken = story({ folder: '/work/shop' })
    .says('Never rename the BAD cart 🛒 or \\ud83d.')
    .uses('mcp__BAD', { BAD: 'BAD' })
    .runs('BAD --all', { fails: 'zsh: command not found: BAD', exitCode: 127 })
    .replies('Done BAD');
  for (const record of broken.records) record.gitBranch = 'fix-BAD';
  home.file(home.pathOf(broken), broken.text().replaceAll('BAD', 'a\\ud83d\\u0000b\\udc00'));
  home.pass({ days: 1 });
  await home.sync();
  await home.api('POST /v1/lessons', { text: 'Keep \ud83d totals in cents', project: 'shop' });

  const briefing = await home.hook('SessionStart', { source: 'startup' });
  expect(briefing).toContain('a\ufffdb\ufffd cart 🛒 or \\ud83d');
  const { erasure, events } = home.engine.store;
  const rows = [...[...events.pages()].flat(), ...erasure.journal()].map(({ body }) => body);
  expect([...rows, JSON.stringify([briefing, await home.lessons()])].join()).not.toMatch(/(?<!\\)\\u(?:d[89a-f]|0000)/);
});
