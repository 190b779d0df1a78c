import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FOLDER, linesOf, pitfall, projectOf, stumble } from './histories.js';
import { cpuSeconds, median, sandbox, serve } from './measure.js';

const [ROUNDS, PITFALLS_A_ROUND] = [5, 4];
const QUIET_MS = 250;

/** The daemon's processor seconds, once it has come to rest. Asking it would cost it time. */
async function restingCpu({ pid }) {
  for (let before = -1; ; await sleep(QUIET_MS)) {
    const now = cpuSeconds(pid);
    if (now === before) return now;
    before = now;
  }
}

/** The session's end makes the daemon do at once whatever it would have put off, such as ageing the other pitfalls. */
async function meetPitfall({ box, daemon }, number) {
  const session_id = `session-${number}`;
  const transcript_path = join(box.home.projects, 'project-0', `${session_id}.jsonl`);
  appendFileSync(transcript_path, linesOf(stumble(number), { sessionId: session_id, at: Date.now() - 4000 }));
  await restingCpu(daemon);
  await daemon.call('POST /v1/hook', { hook_event_name: 'SessionEnd', session_id, transcript_path, cwd: FOLDER });
  await restingCpu(daemon);
}

/** Processor milliseconds for a session with one new pitfall. The median leaves out the rounds that a rescan fell into. */
async function costOfPitfall(sessions, options) {
  const box = sandbox(projectOf(sessions, options));
  const daemon = await serve(box);
  await daemon.call('POST /v1/sync', {});
  const costs = [];
  let number = 7100;
  for (let round = 0; round < ROUNDS; round += 1) {
    const before = await restingCpu(daemon);
    for (let each = 0; each < PITFALLS_A_ROUND; each += 1) await meetPitfall({ box, daemon }, ++number);
    costs.push(((cpuSeconds(daemon.pid) - before) * 1000) / PITFALLS_A_ROUND);
  }
  const flag = pitfall(number).command.split(' ').at(-1);
  const { results } = await daemon.call(`GET /v1/search?q=${flag}`);
  if (!results.some(({ type }) => type === 'lesson')) throw new Error(`No lesson was learned about ${flag}.`);
  await daemon.stop();
  return median(costs);
}

export async function folding({ report }) {
  for (const [name, recurring] of [
    ['A session with a new pitfall in a project of 3,000 sessions, against one of 300, in processor time', false],
    ['… when every session has also met one of 40 pitfalls that keep coming back', true],
  ]) {
    const floor = await costOfPitfall(300, { recurring });
    report(name, { value: await costOfPitfall(3000, { recurring }), floor, times: 1.5 });
  }
}
