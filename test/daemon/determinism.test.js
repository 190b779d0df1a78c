import { appendFileSync, mkdirSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { busyHistory, withoutIds } from '../support/stories.js';
import { world } from '../support/world.js';

const history = busyHistory();

async function outcomeOf(home) {
  const { sessions, userMessages, toolCalls, skippedLines, projects } = await home.sync();
  return { sessions, userMessages, toolCalls, skippedLines, projects, lessons: withoutIds(await home.lessons()) };
}

async function readWhole() {
  const home = world();
  home.write(...history);
  return { home, outcome: await outcomeOf(home) };
}

it('learns every kind of lesson from the history that these tests use', async () => {
  const { outcome } = await readWhole();
  expect(new Set(outcome.lessons.map(({ kind }) => kind))).toEqual(
    new Set(['gotcha', 'semantic', 'episodic', 'procedural', 'decision']),
  );
  expect(outcome).toMatchObject({ sessions: 11, projects: 2, skippedLines: 0 });
});

const step = fc.record({
  file: fc.nat(history.length - 1),
  bytes: fc.oneof(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 4000 })),
  next: fc.constantFrom('nothing', 'sync', 'sync', 'restart', 'two days'),
});

it('gives the same lessons for any chunks, order of files, restarts and pauses', { timeout: 240_000 }, async () => {
  const { outcome: expected } = await readWhole();
  const property = fc.asyncProperty(fc.array(step, { minLength: 20, maxLength: 60 }), async (steps) => {
    const home = world();
    const unwritten = history.map((story) => Buffer.from(story.text()));
    const append = (file, bytes) => {
      mkdirSync(dirname(home.pathOf(history[file])), { recursive: true });
      appendFileSync(home.pathOf(history[file]), unwritten[file].subarray(0, bytes));
      unwritten[file] = unwritten[file].subarray(bytes);
    };
    for (const { file, bytes, next } of steps) {
      append(file, bytes);
      // After two days, sessions that have grown old give up their full trace.
      if (next === 'two days') home.pass({ days: 2 });
      if (next !== 'nothing') await home.sync();
      if (next === 'restart') await home.restart();
    }
    for (const file of history.keys()) append(file, Infinity);
    expect(await outcomeOf(home)).toEqual(expected);
  });
  await fc.assert(property, { seed: 20_260_301, numRuns: 25, endOnFailure: true });
});

it.each([0, 2])('refolds to the very same lessons %i days on, with every transcript deleted', async (days) => {
  const { home } = await readWhole();
  const before = await home.lessons();
  rmSync(home.home.projects, { recursive: true });
  home.pass({ days });
  const status = await home.sync();
  await home.restart(() =>
    home.sql('DELETE FROM lessons; DELETE FROM findings; DELETE FROM trials; DELETE FROM sessions'),
  );

  expect(await home.lessons()).toEqual([]);
  expect(await home.api('POST /v1/refold', {})).toEqual(status);
  expect(await home.lessons()).toEqual(before);
});

it('changes nothing on a second run', async () => {
  const { home } = await readWhole();
  const [status, lessons] = [await home.sync(), await home.lessons()];
  await home.restart();
  expect(await home.sync()).toEqual(status);
  expect(await home.lessons()).toEqual(lessons);
  expect((await home.api('GET /v1/progress', {})).bytesRead).toBe(0);
});
