import { expect, it } from 'vitest';
import { ReviewRun } from '../../src/server/review-run.ts';
import { corrected, replyTo } from '../support/reflection.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const NOTHING_HEARD = { heard: [], misread: [] };
const inProjects = (count) =>
  Array.from({ length: count }, (_, n) => story({ folder: `/work/app${n}` }).says('Add a page'));

async function worldOf(...stories) {
  const w = world();
  await w.learn(...stories);
  const waiting = (filter = {}) => w.api('GET /v1/model/requests', filter);
  return { w, waiting, begin: () => new ReviewRun(w.engine, '*') };
}

async function finish(run) {
  let text = await run.next();
  while (text.startsWith('Run ')) text = await run.take(NOTHING_HEARD);
  return text;
}

it('ends after twenty requests, and the next run goes on from there', async () => {
  const { begin } = await worldOf(...inProjects(23));
  expect(await finish(begin())).toMatch(/answered 20 requests[^]*Still waiting: 3 requests/);
  expect(await finish(begin())).toMatch(/answered 3 requests[^]*Nothing more is waiting/);
});

it('asks once more after a reply off its schema, and then leaves that request waiting', async () => {
  const { begin } = await worldOf(...inProjects(2));
  const run = begin();
  await run.next();
  expect(await run.take({ heard: 'all' })).toContain('Answer it again');
  expect(await run.take({ heard: 'all' })).toMatch(/^Run /);
  expect(await run.take(NOTHING_HEARD)).toMatch(/answered 1 request[^]*Still waiting: 1 request/);
});

it('passes over a request that another run has answered', async () => {
  const { begin } = await worldOf(...inProjects(1));
  const late = begin();
  await late.next();
  await finish(begin());
  expect(await late.take(NOTHING_HEARD)).toMatch(/answered 0 requests[^]*Nothing more is waiting/);
});

it("hands no typed messages to a subagent that has seen a session's output", async () => {
  const { w, begin, waiting } = await worldOf(corrected());
  const run = begin();
  await run.next();
  expect(await run.take(NOTHING_HEARD)).toContain('<trace>');

  const [reflecting] = (await waiting({ kind: 'reflect' })).requests;
  await w.learn(...inProjects(1));
  expect(await run.take(replyTo(reflecting))).toContain('Still waiting: 1 request');
  expect((await waiting()).requests).toMatchObject([{ kind: 'listen' }]);
});
