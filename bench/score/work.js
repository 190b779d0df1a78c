// Trades the daemon's work for a model through a folder, so that any model can answer it between two runs.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from './labels.js';

const MAX_REQUESTS = 1000;
const REQUEST = '.request.txt';
const REPLY = '.reply.json';

const textOf = ({ prompt, schema }) => `${prompt}\nThe JSON Schema of the reply:\n${JSON.stringify(schema)}\n`;

/**
 * Posts the replies in `folder`, and writes there the requests that still wait. A reply changes the requests that
 * follow it, so each file is named for its round, and every run posts the rounds in the same order.
 */
export async function exchangeWork(call, folder, kinds) {
  mkdirSync(folder, { recursive: true });
  const nameOf = (round, { id }, ending) => `${round}-${String(id).replace(/[^\w-]/g, '_')}${ending}`;
  const unused = new Set(readdirSync(folder).filter((name) => name.endsWith(REPLY)));
  const refusals = [];
  let posted = 0;

  async function post({ id }, name) {
    unused.delete(name);
    try {
      await call(`POST /v1/model/requests/${encodeURIComponent(id)}`, { reply: readJson(join(folder, name)) });
      posted += 1;
    } catch (error) {
      refusals.push(`${name}: ${error.message}`);
    }
  }

  for (let round = 1; ; round += 1) {
    const { requests } = await call(`GET /v1/model/requests?limit=${MAX_REQUESTS}`);
    const waiting = requests.filter(({ kind }) => kinds.includes(kind));
    const answered = waiting.filter((request) => unused.has(nameOf(round, request, REPLY)));
    for (const request of answered) await post(request, nameOf(round, request, REPLY));
    if (answered.length > 0) continue;

    const isStale = (name) => name.endsWith(REQUEST) && !existsSync(join(folder, name.replace(REQUEST, REPLY)));
    for (const name of readdirSync(folder).filter(isStale)) rmSync(join(folder, name));
    // They quote the transcripts.
    for (const request of waiting)
      writeFileSync(join(folder, nameOf(round, request, REQUEST)), textOf(request), { mode: 0o600 });
    const strays = [...unused].map((name) => `${name}: It answers no request of this replay.`);
    return { posted, waiting: waiting.length, refusals: [...refusals, ...strays] };
  }
}
