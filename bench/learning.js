import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { linesOf, pitfall, said, stumble, withTenThousandLessons } from './histories.js';
import { median, until } from './measure.js';

const ROUNDS = 5;
/** Long enough for the worker thread to have ended. */
const IDLE_MS = 12_000;

/** Milliseconds for `work`, asked of a daemon that owes nothing and has been idle. */
async function fromIdle({ daemon }, work) {
  await daemon.call('POST /v1/sync', {});
  await sleep(IDLE_MS);
  const began = performance.now();
  await work();
  return performance.now() - began;
}

/** From writing a session, to a search for `word` finding its lesson. */
async function serveLesson({ box, daemon }, word, messages) {
  appendFileSync(join(box.home.projects, 'project-0', `${word}.jsonl`), linesOf(messages, { sessionId: word }));
  await until(async () =>
    (await daemon.call(`GET /v1/search?q=${word}`)).results.some(({ type }) => type === 'lesson'),
  );
}

function stumbleAnew(store, round) {
  const messages = JSON.stringify(stumble(round)).replaceAll(pitfall(round).command.split('--')[1], `token${round}`);
  return serveLesson(store, `token${round}`, JSON.parse(messages));
}

const WORKS = {
  'From a line that states a rule to its lesson served, 10,000 lessons in one project': (store, round) =>
    serveLesson(store, `marker${round}`, said(`remember: mind the marker${round}`)),
  '… from the lines of a pitfall': stumbleAnew,
  '… from asking to pin a lesson': ({ daemon }, round) =>
    daemon.call(`PATCH /v1/lessons/${1 + round * 1999}`, { pinned: true }),
};

export async function learning({ report }) {
  const store = await withTenThousandLessons(1);
  for (const [name, work] of Object.entries(WORKS)) {
    const times = [];
    for (let round = 0; round < ROUNDS; round += 1) times.push(await fromIdle(store, () => work(store, round)));
    report(name, { value: median(times), limit: 500 });
  }
  await store.daemon.stop();
}
