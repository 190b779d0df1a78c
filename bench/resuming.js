// npm run resuming -- HISTORY_FOLDER… [--pieces 12]
// Shows that real sessions, read piece by piece as if they were going on, give all that one reading gives,
// and that the folds of their parts leave the whole fold nothing to change.
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { LAYOUTS } from '../src/agents/layout.ts';
import { groupBy } from '../src/core/collections.ts';
import { openEngine } from '../src/daemon/engine.ts';
import { createHome } from '../src/home/paths.ts';
import { derivedIn, leftToMend } from '../test/support/derived.js';
import { random } from './histories.js';
import { sandbox } from './measure.js';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { pieces: { type: 'string', default: '12' } },
});
if (positionals.length === 0)
  throw new Error('Name one or more folders that each hold a `projects` or `sessions` folder.');

/** A fresh home, with the place in it for a layout's transcripts. */
function homeFor({ folder, transcripts }) {
  const box = sandbox();
  const place = join(box.root, folder, transcripts);
  rmSync(place, { recursive: true, force: true });
  mkdirSync(dirname(place), { recursive: true });
  return { ...box, place };
}

async function derivedBy(box, feed) {
  createHome(box.home);
  const engine = openEngine(box.home);
  await feed?.(engine);
  await engine.learner.sync();
  await engine.learner.fillIndex();
  await engine.close();
  return derivedIn(box.home.database);
}

/** A session with its subagents, or the rollouts of one day. */
const batchOf = (name) => (/^\d{4}\//.test(name) ? dirname(name) : /^[^/]*\/[^/.]*/.exec(name)?.[0]);

/** A batch's files grow in random turns, by random numbers of bytes. */
async function inPieces(projects, copy, engine) {
  const { learner, store } = engine;
  const stale = [];
  const names = readdirSync(projects, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.jsonl'));
  // Only sessions that go on are held, and these ended long ago.
  store.lifetimes.isComplete = () => false;
  const extractions = { all: 0, resumed: 0 };
  const saveTrials = store.sessions.saveTrials.bind(store.sessions);
  store.sessions.saveTrials = (number, trials, isAll) => {
    extractions.all += 1;
    extractions.resumed += Number(!isAll);
    return saveTrials(number, trials, isAll);
  };
  await learner.sync();
  for (const own of groupBy(names.sort(), batchOf).values()) {
    let files = own.map((name) => ({ path: join(copy, name), rest: readFileSync(join(projects, name)) }));
    const mean = files.reduce((sum, { rest }) => sum + rest.length, 0) / Number(values.pieces);
    for (; files.length > 0; files = files.filter(({ rest }) => rest.length > 0)) {
      const file = files[Math.floor(random() * files.length)];
      const bytes = Math.ceil(random() ** 2 * 3 * mean);
      mkdirSync(dirname(file.path), { recursive: true });
      appendFileSync(file.path, file.rest.subarray(0, bytes));
      file.rest = file.rest.subarray(bytes);
      learner.notice(file.path);
      // It waits for the round that has just begun.
      await learner.change(() => undefined);
      await learner.fillIndex();
    }
    await learner.change(() => learner.foldAll());
    stale.push(...leftToMend(engine));
  }
  return { extractions, stale };
}

for (const history of positionals) {
  const layout = Object.values(LAYOUTS).find(({ transcripts }) => existsSync(join(history, transcripts)));
  if (!layout) throw new Error(`${history} holds no \`projects\` or \`sessions\` folder.`);
  const projects = resolve(history, layout.transcripts);
  const [full, box] = [homeFor(layout), homeFor(layout)];
  symlinkSync(projects, full.place);
  const whole = await derivedBy(full);
  let fed;
  const resumed = await derivedBy(box, async (engine) => {
    fed = await inPieces(projects, box.place, engine);
  });
  const { extractions, stale } = fed;
  if (stale.length > 0) process.exitCode = 1;
  for (const row of stale.slice(0, 2)) console.error(`fold: ${String(row).slice(0, 200)}`);
  const counts = Object.keys(whole).map((table) => {
    const [wanted, got] = [whole, resumed].map((each) => new Set(each[table].map((row) => JSON.stringify(row))));
    const odd = [...[...wanted].filter((row) => !got.has(row)), ...[...got].filter((row) => !wanted.has(row))];
    if (odd.length > 0) process.exitCode = 1;
    for (const row of odd.slice(0, 2)) console.error(`${table}: ${row.slice(0, 200)}`);
    return `${wanted.size} ${table}${odd.length > 0 ? ` (${odd.length} DIFFER)` : ''}`;
  });
  console.log(
    `${basename(history)}, ${extractions.resumed} of ${extractions.all} extractions resumed: ${counts.join(', ')}, ${stale.length} stale after a fold`,
  );
}
