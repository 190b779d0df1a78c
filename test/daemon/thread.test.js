// Most tests run tasks in their own thread, where one that the worker does not know would pass.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, it } from 'vitest';
import { BUILD } from '../../src/home/package.ts';
import { world } from '../support/world.js';

const THREAD = new URL('../../dist/cli/thread.js', import.meta.url);
const TABLES = import.meta.glob('../../src/daemon/*/tasks.ts', { eager: true });

it("has every feature's tasks on the built worker thread", async () => {
  const ids = Object.values(TABLES)
    .flatMap(Object.values)
    .map((table) => Object.values(table)[0].id);
  const worker = new Worker(THREAD, {
    workerData: { database: world().home.database, build: BUILD },
  });
  const unknown = [];
  for (const id of [...ids, 'nowhere.nothing']) {
    worker.postMessage({ id });
    const [{ error }] = await once(worker, 'message');
    if (error?.message.includes('is not listed')) unknown.push(id);
  }
  worker.postMessage('stop');
  await once(worker, 'exit');

  expect(ids).toContain('learning.archive');
  expect(unknown).toEqual(['nowhere.nothing']);
});

it.each([
  ['another build', (database) => ({ database, build: '0.0.1+0' })],
  ['the first release, which passes only a path', (database) => database],
])('does no work for a daemon of %s', async (_, dataFor) => {
  const [error] = await once(new Worker(THREAD, { workerData: dataFor(world().home.database) }), 'error');
  expect(error.message).toContain('Run `saidonce start`');
});
