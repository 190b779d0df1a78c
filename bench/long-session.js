import { setTimeout as sleep } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { callsOfDay, transcriptIn } from './day.js';
import { said, words } from './histories.js';
import { BIN, cpuSeconds, pathTo, peakMiB, sandbox, serve, timed, until } from './measure.js';

const PEAK = ['--import', pathToFileURL(pathTo('floors/peak.js')).href];
/** The longer comes to 50 MB. */
const CALLS = { short: 100, long: 10_000 };
const CALL_MS = 2000;
const RESULT_MS = 500;
/** Enough for the index, which waits for 20 s, to come round several times. */
const MEASURED_CALLS = 40;
const WARMING_CALLS = 12;
/** Longer than a worker with nothing to hold waits before it ends. */
const PAUSE_MS = 25_000;

function sessionOf(count) {
  const box = sandbox();
  const [append, calls] = [transcriptIn(box.home.projects), callsOfDay()];
  const began = Date.now() - count * CALL_MS;
  for (let done = 0; done < count; done += 1) append(calls.next().value, began + done * CALL_MS);
  return { box, append };
}

/** All the sessions get the same calls, each as a line for the call and a later one for its result. */
async function goOn(sessions, calls, count) {
  for (let left = count; left > 0; left -= 1) {
    const { agent, messages } = calls.next().value;
    for (const { append } of sessions) append({ agent, messages: messages.slice(0, -1) });
    await sleep(RESULT_MS);
    for (const { append } of sessions) append({ agent, messages: messages.slice(-1) });
    await sleep(CALL_MS - RESULT_MS);
  }
}

async function timeToServe({ append }, daemon, word) {
  const began = performance.now();
  append({ messages: said(`remember: keep ${word} ${words(4)} apart from ${words(3)}`) });
  await until(
    async () => (await daemon.call('GET /v1/lessons?kind=semantic')).lessons.some(({ text }) => text.includes(word)),
    60_000,
  );
  return performance.now() - began;
}

export async function longSession({ report }) {
  const sessions = [sessionOf(CALLS.short), sessionOf(CALLS.long)];
  const [, long] = sessions;
  const learned = timed(sandbox(long.box.home.projects), [process.execPath, ...PEAK, BIN, 'learn']);
  const daemons = await Promise.all(sessions.map(({ box }) => serve(box)));
  const [, daemon] = daemons;
  // A sync makes the folds that would wait, and a search waits for the index.
  const settle = () =>
    Promise.all(daemons.map((each) => each.call('POST /v1/sync', {}).then(() => each.call('GET /v1/history?q=x'))));
  await settle();

  const calls = callsOfDay();
  await goOn(sessions, calls, WARMING_CALLS);
  await settle();
  const before = daemons.map(({ pid }) => cpuSeconds(pid));
  await goOn(sessions, calls, MEASURED_CALLS);
  await settle();
  const [floor, value] = daemons.map(({ pid }, at) => ((cpuSeconds(pid) - before[at]) * 1000) / MEASURED_CALLS);
  report('One more call in a session of 10,000, in processor time; the floor is one of 100', {
    value,
    floor,
    times: 2,
  });
  report('… as a share of a core, with a call every 2 s', { value: (value / CALL_MS) * 100, limit: 3, unit: '%' });

  // A session activates only five rules, and has one already.
  const waits = [];
  for (let round = 0; round < 2; round += 1) {
    await goOn([long], calls, 1);
    waits.push(await timeToServe(long, daemon, `marker${round}`));
  }
  report('… from a `remember:` in it to its lesson served', { value: Math.max(...waits), limit: 1000 });
  await sleep(PAUSE_MS);
  report('… after a pause', { value: await timeToServe(long, daemon, 'pause'), limit: 1000 });
  const peak = peakMiB(daemon.pid);
  await Promise.all(daemons.map(({ stop }) => stop()));

  const restarted = await serve(long.box);
  await sleep(PAUSE_MS);
  report('… after a restart', { value: await timeToServe(long, restarted, 'restart'), limit: 1000 });
  await restarted.stop();
  report('… peak memory of the daemon', { value: peak, limit: 250, unit: 'MiB' });
  report('… and of `learn`', { value: Number(learned.stdout.split('\n').at(-1)), limit: 250, unit: 'MiB' });
}
