// Trades the daemon's work for a model through a folder, so that any model can answer it between two runs.
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readJson } from './labels.js';

const MAX_REQUESTS = 1000;
const REQUEST = '.request.json';
const REPLY = '.reply.json';

/** Posts every reply in `folder` that answers a waiting request, and writes there the requests that still wait. */
export async function exchangeWork(call, folder) {
  mkdirSync(folder, { recursive: true });
  const pathOf = ({ id }, ending) => join(folder, `${String(id).replace(/[^\w-]/g, '_')}${ending}`);
  const waitingNow = async () => (await call(`GET /v1/model/requests?limit=${MAX_REQUESTS}`)).requests;
  const tried = new Set();
  const isAnswered = (request) => !tried.has(request.id) && existsSync(pathOf(request, REPLY));
  const refusals = [];

  async function post(request) {
    tried.add(request.id);
    try {
      await call(`POST /v1/model/requests/${encodeURIComponent(request.id)}`, {
        reply: readJson(pathOf(request, REPLY)),
      });
    } catch (error) {
      refusals.push(error.message);
    }
  }

  let waiting = await waitingNow();
  // Replies may cause further requests, whose own replies an earlier run may have asked for.
  while (waiting.some(isAnswered)) {
    for (const request of waiting.filter(isAnswered)) await post(request);
    waiting = await waitingNow();
  }

  const isStale = (name) => name.endsWith(REQUEST) && !existsSync(join(folder, name.replace(REQUEST, REPLY)));
  for (const name of readdirSync(folder).filter(isStale)) rmSync(join(folder, name));
  for (const request of waiting) writeFileSync(pathOf(request, REQUEST), `${JSON.stringify(request, null, 1)}\n`);
  return { posted: tried.size - refusals.length, waiting: waiting.length, refusals };
}
