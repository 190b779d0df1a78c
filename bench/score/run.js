// npm run score -- FOLDER [options]. docs/scoring.md explains the options and the figures.
import { rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { Command, Option } from 'commander';
import { z } from 'zod';
import { RequestKind } from '../../src/core/api/model.ts';
import { BIN, sandbox, serve } from '../measure.js';
import { dossierOf, tally } from './dossier.js';
import { historiesIn } from './history.js';
import { labelsOf, readJson } from './labels.js';
import { measureCost, measurePitfalls, measureRules, summarise } from './metrics.js';
import { replay } from './replay.js';
import { rollouts } from './rollouts.js';
import { isAfterCall } from './told.js';
import { transcripts } from './transcripts.js';
import { exchangeWork } from './work.js';

const Dossier = z.array(z.object({ key: z.string(), draws: z.number() }));
const Verdicts = z.record(z.string(), z.object({ verdict: z.string() }));

async function allLessons(call, cursor = '0') {
  const { lessons, next } = await call(`GET /v1/lessons?status=all&cursor=${encodeURIComponent(cursor)}`);
  return next ? [...lessons, ...(await allLessons(call, next))] : lessons;
}

/** Replays one history in a home of its own. */
async function play(history, { bin, work, at, kinds }) {
  const { name } = history;
  const box = sandbox();
  const { call, stop } = await serve(box, [resolve(bin), 'serve']);
  async function pause(point) {
    if (!work || !at.includes(point)) return;
    const folder = join(work, name, point);
    const { posted, waiting, refusals } = await exchangeWork(call, folder, kinds);
    for (const refusal of refusals) console.error(`${name}: a reply was not taken. ${refusal}`);
    console.error(`${name}, ${point}: ${posted} replies posted, ${waiting} requests wait in ${folder}`);
  }
  try {
    const sessions = await replay(history, { call, home: box.home, pause });
    return { sessions, lessons: await allLessons(call) };
  } finally {
    await stop();
    rmSync(box.root, { recursive: true, force: true });
  }
}

function chosenFrom(histories, only) {
  const named = (wanted) => {
    const history = histories.find(({ name }) => name === wanted);
    if (!history)
      throw new Error(`No history is named ${wanted}. There are: ${histories.map(({ name }) => name).join(', ')}.`);
    return history;
  };
  return only ? only.split(',').map(named) : histories;
}

function print(figures) {
  const lines = Object.entries(figures).map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`);
  console.log(`{\n${lines.join(',\n')}\n}`);
}

async function score(folder, options) {
  const histories = chosenFrom(historiesIn(folder, [transcripts, rollouts]), options.only);
  const labelled = histories.map((history) => [history, labelsOf(history.name, options.labels)]);
  const results = {};
  const dossier = [];
  for (const [history, labels] of labelled) {
    const { sessions, lessons } = await play(history, options);
    const counted = sessions.filter(({ isInSecondHalf }) => isInSecondHalf || !options.secondHalf);
    results[history.name] = {
      ...(labels && { ...measurePitfalls(sessions, counted, lessons, labels), ...measureRules(lessons, labels) }),
      ...measureCost(counted),
    };
    const sampled = options.hints ? counted.map((each) => ({ ...each, said: each.said.filter(isAfterCall) })) : counted;
    if (options.dossier) dossier.push(...dossierOf(history, sampled, lessons));
    console.error(`${history.name}: ${sessions.length} sessions${labels ? '' : ', no labels'}`);
  }
  // Both quote the transcripts as they are, secrets included.
  const save = (path, content) => writeFileSync(path, JSON.stringify(content, null, 1), { mode: 0o600 });
  if (options.details) save(options.details, results);
  if (options.dossier) save(options.dossier, dossier);
  print(summarise(Object.values(results)));
}

const program = new Command('npm run score --');
program
  .command('replay <folder>', { isDefault: true })
  .description('replay histories, and print the figures')
  .option('--only <names>', 'these histories alone, with commas between')
  .option('--labels <folder>', 'where NAME.json labels each history')
  .option('--details <file>', 'write every repeat, hint and rule')
  .option('--dossier <file>', 'write a sample of the told lines, to be judged')
  .option('--hints', 'sample only the answers to calls')
  .option('--second-half', "count only what was said in the later half of each history's sessions")
  .option('--work <folder>', 'write the work for a model there, and post the replies found there')
  .addOption(
    new Option('--at <points...>', 'where to stop for that').choices(['midpoint', 'end']).default(['midpoint']),
  )
  .addOption(
    new Option('--kinds <kinds...>', 'which work to trade').choices(RequestKind.options).default(RequestKind.options),
  )
  .option('--bin <file>', 'the build to score', BIN)
  .action(score);
program
  .command('tally <dossier> <verdicts>')
  .description('print the shares of good, empty and false lines')
  .action((dossier, verdicts) => print(tally(readJson(dossier, Dossier), readJson(verdicts, Verdicts))));

await program.parseAsync().catch((error) => {
  console.error(error.message);
  process.exit(1);
});
