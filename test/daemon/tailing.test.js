// Whatever is done to transcripts, the counts are those of a model that reads every file whole at every look.
import { appendFileSync, existsSync, readFileSync, renameSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const SESSIONS = 3;

/** A transcript whose writer may stop anywhere, even within a character. */
function transcriptIn(home) {
  const told = story();
  const path = home.writeLive(told);
  const bytes = () => (existsSync(path) ? readFileSync(path) : Buffer.alloc(0));
  const shareOf = (length, percent) => Math.floor((length * percent) / 100);
  const made = [];
  let unwritten = Buffer.alloc(0);

  function nextLines() {
    told.records.length = 0;
    told.says(`続けて 🌸 ${'続き'.repeat(40)}`).runs('ls');
    made.push(...told.records);
    return Buffer.from(told.text());
  }

  function write(percent) {
    unwritten = Buffer.concat([unwritten, nextLines()]);
    const length = shareOf(unwritten.length, percent);
    appendFileSync(path, unwritten.subarray(0, length));
    unwritten = unwritten.subarray(length);
  }

  return {
    path,
    // A record counts wherever it stands whole, even glued to a torn one.
    wholeRecords: () => made.filter((record) => bytes().includes(JSON.stringify(record))),
    write,
    truncate: (percent) => existsSync(path) && truncateSync(path, shareOf(bytes().length, percent)),
    rotate: (percent) => (existsSync(path) && renameSync(path, `${path}.1`), write(percent)),
    delete: () => rmSync(path, { force: true }),
    prepend: () => renameSync(home.file(`${path}.new`, Buffer.concat([nextLines(), bytes()])), path),
  };
}

const step = fc.record({
  session: fc.nat(SESSIONS - 1),
  deed: fc.constantFrom('write', 'write', 'write', 'truncate', 'rotate', 'delete', 'prepend'),
  percent: fc.oneof(fc.constant(100), fc.nat(100)),
  next: fc.constantFrom('nothing', 'look', 'look', 'restart'),
});

it('loses no whole record and counts none twice, through any writes, truncations, rotations and deletions', async () => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 30, maxLength: 40 }), async (steps) => {
    const home = world();
    const transcripts = Array.from({ length: SESSIONS }, () => transcriptIn(home));
    const seen = new Map();
    const countOf = (isWanted) => [...seen.values()].filter(isWanted).length;
    const began = Date.now() / 1000;

    for (const [index, { session, deed, percent, next }] of steps.entries()) {
      const { path, [deed]: act } = transcripts[session];
      act(percent);
      // Steps follow each other faster than a file system's clock ticks.
      if (existsSync(path)) utimesSync(path, began + index, began + index);
      if (next === 'nothing') continue;
      if (next === 'restart') await home.restart();

      for (const record of transcripts.flatMap(({ wholeRecords }) => wholeRecords())) seen.set(record.uuid, record);
      expect(await home.sync()).toMatchObject({
        userMessages: countOf(({ message }) => typeof message.content === 'string'),
        toolCalls: countOf(({ type }) => type === 'assistant'),
        faults: [],
      });
    }
  });
  await fc.assert(property, { seed: 20_260_302, numRuns: 10, endOnFailure: true });
});
