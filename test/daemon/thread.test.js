// Most tests run tasks in their own thread, where one that the worker does not know would pass.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, it } from 'vitest';
import { world } from '../support/world.js';

const TABLES = import.meta.glob('../../src/daemon/*/tasks.ts', { eager: true });

it("has every feature's tasks on the built worker thread", async () => {
  const ids = Object.values(TABLES)
    .flatMap(Object.values)
    .map((table) => Object.values(table)[0].id);
  const worker = new Worker(new URL('../../dist/cli/thread.js', import.meta.url), {
    workerData: world().home.database,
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
