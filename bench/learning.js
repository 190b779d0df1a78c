import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { linesOf, said, teaching, withTenThousandLessons } from './histories.js';
import { median, until } from './measure.js';

const ROUNDS = 5;
/** Long enough for the worker thread to have ended. */
const IDLE_MS = 12_000;

/** From writing a session that ends by stating a rule about `word`, to a search finding that rule. */
async function timeToServe({ box, daemon }, word, before = []) {
  const began = performance.now();
  appendFileSync(
    join(box.home.projects, 'project-0', `${word}.jsonl`),
    linesOf([...before, ...said(`remember: mind the ${word}`)], { sessionId: word }),
  );
  await until(async () =>
    (await daemon.call(`GET /v1/search?q=${word}`)).results.some(({ type }) => type === 'lesson'),
  );
  return performance.now() - began;
}

async function learningInto(projectCount, where, report) {
  const store = await withTenThousandLessons(projectCount);
  const [lines, sessions] = [[], []];
  for (let round = 0; round < ROUNDS; round += 1) {
    await sleep(IDLE_MS);
    lines.push(await timeToServe(store, `marker${round}`));
    await store.daemon.call('POST /v1/sync', {});
    sessions.push(await timeToServe(store, `token${round}`, teaching(2600 + round)));
  }
  report(`From a line appended to its lesson served, 10,000 lessons in ${where}`, {
    value: median(lines),
    limit: 1000,
  });
  report('… from a whole session', { value: median(sessions), limit: 500 });
  await store.daemon.stop();
}

export async function learning({ report }) {
  await learningInto(10, 'ten projects', report);
  await learningInto(1, 'one project', report);
}
