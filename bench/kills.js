// npm run kills -- [--kills 200] [--seed N] [--history PROJECTS_FOLDER --release ITS_MAIN.js]
// Kills the daemon at random moments of its work, and compares what a restart makes of that with a clean run.
import { copyFileSync, mkdirSync, statSync, watch } from 'node:fs';
import { resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import fc from 'fast-check';
import {
  forgetting,
  RELEASED_DATABASE,
  recover,
  replying,
  snapshot,
  upgrading,
  withDaemon,
} from '../test/support/kills.js';
import { sandbox, timed } from './measure.js';

const text = { type: 'string' };
const { values } = parseArgs({ options: { kills: text, seed: text, history: text, release: text } });
const [kills, seed] = [Number(values.kills ?? 200), Number(values.seed ?? Date.now())];
if (!Number.isInteger(kills) || !Number.isInteger(seed)) throw new Error('--kills and --seed take whole numbers.');
if (!values.history !== !values.release) throw new Error('--history and --release go together.');

const box = sandbox(values.history && resolve(values.history));
const shares = fc.sample(fc.integer({ min: 0, max: 999 }), { seed, numRuns: kills * 20, unbiased: true });

/** The work to kill, each with a function that puts the home back as it was before. */
async function prepare() {
  if (values.release) {
    for (const command of ['learn', 'generate']) timed(box, [process.execPath, resolve(values.release), command]);
  } else {
    mkdirSync(box.home.folder);
    copyFileSync(RELEASED_DATABASE, box.home.database);
  }
  const released = snapshot(box, 'released');
  await recover(box, upgrading);
  const [lesson, session, project, reply] = await withDaemon(box, async ({ api }) => {
    await api('POST /v1/generate', {});
    const { lessons } = await api('GET /v1/lessons', { kind: 'semantic', status: 'all', limit: 1000 });
    const [rule] = lessons
      .filter(({ evidence, project }) => project && evidence.length === 1 && evidence[0].session)
      .sort((a, b) => b.text.length - a.text.length);
    return [
      await forgetting(api, { lesson: rule.id }, rule.text),
      await forgetting(api, { session: rule.evidence[0].session }, rule.text),
      await forgetting(api, { project: rule.project }, rule.text),
      await replying(api),
    ];
  });
  const restore = snapshot(box, 'upgraded');
  return [
    { name: 'The upgrade', part: 0.3, ...upgrading, restore: released, isAtStart: true },
    { name: 'Forgetting a lesson', part: 0.2, ...lesson, restore },
    { name: 'Forgetting a session', part: 0.1, ...session, restore },
    { name: 'Forgetting a project', part: 0.1, ...project, restore },
    { name: "A model's reply", part: 0.3, ...reply, restore },
  ];
}

const logWrittenAt = () => statSync(`${box.home.database}-wal`, { throwIfNoEntry: false })?.mtimeMs;

/** Does the work. `killAt` may return the moment for a kill. Returns when things happened, or nothing once killed. */
function attempt({ act, restore, isAtStart }, killAt) {
  restore();
  return withDaemon(box, async ({ api, pid }) => {
    if (!isAtStart) await api('POST /v1/sync', {});
    const began = performance.now();
    const watcher = watch(box.home.folder);
    // Merely opening the database may count as a change of its files.
    const before = logWrittenAt();
    const written = new Promise((noted) => {
      watcher.on('change', () => logWrittenAt() !== before && noted(performance.now()));
    });
    const done = act(api);
    try {
      const isDue = await Promise.race([done.then(() => false), ...(killAt ? [killAt(written).then(() => true)] : [])]);
      if (isDue) process.kill(pid, 'SIGKILL');
      else return { all: performance.now() - began, writing: performance.now() - (await written) };
      // The answer may have been on its way.
      return await done.then(() => ({})).catch(() => undefined);
    } finally {
      watcher.close();
    }
  });
}

/** Most of the time goes into reading, so every other kill waits for the first write. */
async function killOnce(work, { all, writing }, number) {
  for (;;) {
    const share = shares.pop() / 1000;
    const killAt = (written) => (number % 2 ? written.then(() => sleep(share * writing)) : sleep(share * all));
    const finished = await attempt(work, killAt);
    if (!finished) return recover(box, work);
    // A kill that came too late does not count. The machine is faster now than it was.
    [all, writing] = [finished.all ?? all, finished.writing ?? writing];
  }
}

function differencesOf(outcome, clean) {
  const firstOnlyIn = (lines = [], others = []) => lines.find((line) => !others.includes(line))?.slice(0, 400);
  return Object.keys({ ...clean, ...outcome })
    .filter((key) => !isDeepStrictEqual(outcome[key], clean[key]))
    .map((key) => `${key}\n- ${firstOnlyIn(clean[key], outcome[key])}\n+ ${firstOnlyIn(outcome[key], clean[key])}`);
}

console.log(`Seed ${seed}\n\n| Work | Kills | Asked again | Same as a clean run |\n|---|--:|--:|--:|`);
for (const work of await prepare()) {
  const times = await attempt(work);
  const clean = await recover(box, work);
  if (clean.outcome.holders.length > 0) throw new Error(`"${work.words}" stays in ${clean.outcome.holders}.`);
  const count = { kills: Math.round(kills * work.part), undone: 0, same: 0 };
  for (let number = 0; number < count.kills; number += 1) {
    const { wasUndone, outcome } = await killOnce(work, times, number);
    const differences = differencesOf(outcome, clean.outcome);
    count.undone += Number(wasUndone);
    count.same += Number(differences.length === 0);
    for (const difference of differences) console.error(`${work.name}, kill ${number + 1}, differs in ${difference}`);
  }
  console.log(`| ${work.name} | ${count.kills} | ${work.isAtStart ? '' : count.undone} | ${count.same} |`);
  if (count.same < count.kills) process.exitCode = 1;
}
