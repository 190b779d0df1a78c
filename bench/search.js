import { setTimeout as sleep } from 'node:timers/promises';
import { EVERYWHERE } from '../src/core/project.ts';
import { remembering } from '../src/core/remembering.ts';
import { termsOf } from '../src/core/terms.ts';
import { textOf } from '../src/detect/passages.ts';
import { openReadOnlyStore } from '../src/store/store.ts';
import { multiplied, random } from './histories.js';
import { median, percentile, sandbox, serve, until } from './measure.js';

export const TOP = 5;
const PROBES = 400;
/** A word is rare when no more passages than this hold it. */
const RARE = 10;
/** Long enough for the worker thread to have ended. */
const IDLE_MS = 11_000;

const QUESTIONS = [
  ([a, b, c]) => `why did we change the ${a} and ${b} when the ${c} test failed?`,
  ([a, b, c]) => `what was that error about ${a} ${b} last month, and what fixed the ${c}?`,
  ([a, b, c]) => `where did we talk about using ${a} with ${b} instead of ${c} in this file?`,
  ([a, b, c]) => `do you remember how the ${a} code was supposed to work with ${b} and ${c}?`,
];

const shuffled = (items) =>
  items
    .map((item) => [random(), item])
    .sort(([a], [b]) => a - b)
    .map(([, item]) => item);

/** A daemon that has learned and indexed all of its history. */
export async function searchable(box) {
  const daemon = await serve(box);
  const ask = (q, filter) => daemon.call(`GET /v1/history?${new URLSearchParams({ q, limit: TOP, ...filter })}`);
  await daemon.call('POST /v1/sync', {});
  await until(async () => (await ask('')).unindexed === 0);
  return { ...daemon, search: async (q, filter) => (await ask(q, filter)).results };
}

/** Passages at random, among those that have three rare words, each with a question that holds three. */
function probesIn(database) {
  const store = openReadOnlyStore(database);
  const rows = store.passages.sessions(EVERYWHERE, '').flatMap(({ number }) => store.passages.ofSession(number));
  const texts = rows.map(({ event, file }) => textOf(store.events.find(event, file))).sort();
  const isRare = remembering(
    (word) => termsOf(word).length === 1 && store.passages.holding(termsOf(word)).length <= RARE,
  );
  const probes = [];
  for (const text of shuffled(texts)) {
    const rare = shuffled(
      [...new Set(text.match(/(?<![\p{L}\p{M}\p{N}])[a-z]{4,20}(?![\p{L}\p{M}\p{N}])/gu))].filter(isRare),
    );
    const words = [...new Map(rare.map((word) => [termsOf(word)[0], word])).values()].slice(0, 3);
    if (words.length === 3) probes.push({ text, words, question: QUESTIONS[probes.length % QUESTIONS.length](words) });
    if (probes.length === PROBES) break;
  }
  store.close();
  if (probes.length === 0) throw new Error('No passage of this history has three rare words.');
  return probes;
}

/** A passage counts as found when a result has its very text. */
async function countFound(daemon, probes) {
  let found = 0;
  for (const { text, question } of probes) {
    for (const { id } of await daemon.search(question)) {
      const { turns } = await daemon.call(`GET /v1/history/${id}`);
      if (turns.find((turn) => turn.id === id).text !== text) continue;
      found += 1;
      break;
    }
  }
  return found;
}

async function timesOf(daemon, probes, filter) {
  const times = [];
  for (const { question } of probes) {
    const began = performance.now();
    await daemon.search(question, filter);
    times.push(performance.now() - began);
  }
  return times;
}

export async function search({ history, report }) {
  const box = sandbox(history);
  const daemon = await searchable(box);
  const probes = probesIn(box.home.database);
  report(`Passages that three rare words in a question leave out of the top five, of ${probes.length}`, {
    value: 100 * (1 - (await countFound(daemon, probes)) / probes.length),
    limit: 2,
    unit: '%',
  });
  await daemon.stop();

  const large = await searchable(sandbox(multiplied(history, 10)));
  report('A search of ten times the history, p95', {
    value: percentile(await timesOf(large, probes), 0.95),
    limit: 100,
  });
  const filtered = await timesOf(large, probes.slice(0, 100), { speaker: 'assistant', since: '2020-01-01' });
  report('… by speaker and date', { value: percentile(filtered, 0.95), limit: 100 });
  const cold = [];
  for (const probe of probes.slice(0, 3)) cold.push(...(await sleep(IDLE_MS).then(() => timesOf(large, [probe]))));
  report('… the first after a pause, which starts the worker thread', { value: median(cold), limit: 500 });
  await large.stop();
}
