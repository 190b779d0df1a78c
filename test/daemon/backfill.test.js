// A command reads on while earlier sessions are extracted, so an extraction may be out of date when it comes back.
import { utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { learningTasks } from '../../src/daemon/learning/tasks.ts';
import { inLanes } from '../../src/daemon/tasks/turns.ts';
import { uneventful, wrongFlag } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const FILLERS = 130;

/** Reads `first` in the first batch and `late` in the last, and lets no extraction come back before that. */
async function backfill(first, lateName, lateText) {
  const home = world();
  const { tasks, learner } = home.engine;
  const run = tasks.run.bind(tasks);
  tasks.run = async (task, input) => {
    const output = await run(task, input);
    if (task === learningTasks.extract) await vi.waitUntil(() => learner.progress().bytesLeft === 0, 20_000);
    return output;
  };
  home.write(first, ...Array.from({ length: FILLERS }, () => story().says('Hello')));
  const late = join(dirname(home.pathOf(first)), lateName);
  home.file(late, lateText);
  utimesSync(home.pathOf(first), new Date(), new Date());
  utimesSync(late, 1, 1);
  return home.sync();
}

it('extracts a session again when its subagent was read in the meantime', async () => {
  const parent = uneventful();
  const subagent = wrongFlag({ id: parent.id }).text().replaceAll('"isSidechain":false', '"isSidechain":true');
  expect(await backfill(parent, 'agent-old.jsonl', subagent)).toMatchObject({ sessions: FILLERS + 1, toolCalls: 3 });
});

it('takes copied records from a fork when its original was read in the meantime', async () => {
  const original = wrongFlag({ id: 'original' });
  const fork = story({ id: 'fork', day: 2 });
  fork.records.push(...original.records);
  expect(await backfill(fork.runs('ls'), 'original.jsonl', original.text())).toMatchObject({ toolCalls: 3 });
});

it('begins no work after a failure, and reports it only when the rest has ended', async () => {
  const ended = [];
  async function work(item) {
    if (item === 'broken') throw new Error('The disk is full.');
    await nextTurn();
    ended.push(item);
  }
  await expect(inLanes(2, ['slow', 'broken', 'later'], work)).rejects.toThrow('The disk is full.');
  expect(ended).toEqual(['slow']);
});
