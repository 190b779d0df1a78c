import { randomBytes } from 'node:crypto';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, it } from 'vitest';
import { wrongFlag } from '../support/stories.js';
import { world } from '../support/world.js';

/** More than working memory holds, so that the first day fills whatever has a bound. */
const SESSIONS_A_DAY = 550;
/** So heavy that whatever is kept of each session stands out from the heap's own ups and downs. */
const ID_BYTES = 8000;

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

/** It never says that it has ended, as when its terminal is closed. */
async function abandonedSession(home) {
  const session_id = randomBytes(ID_BYTES / 2).toString('hex');
  const call = { session_id, tool_name: 'Bash', tool_input: { command: './shopctl export --csv' } };
  await home.hook('SessionStart', { session_id, source: 'startup' });
  await home.hook('UserPromptSubmit', { session_id, prompt: 'Export the orders' });
  await home.hook('PostToolUseFailure', { ...call, error: 'Exit code 1\nError: unknown flag: --csv' });
}

async function heapAfterDay(home, day) {
  await home.learn(...Array.from({ length: 20 }, () => wrongFlag({ day })));
  for (let session = 0; session < SESSIONS_A_DAY; session += 1) await abandonedSession(home);
  await home.sync();
  collectGarbage();
  return process.memoryUsage().heapUsed;
}

it('keeps its memory flat while sessions come and are abandoned', { timeout: 180_000 }, async () => {
  const home = world();
  await home.api('POST /v1/lessons', { text: 'Use pnpm, not npm' });
  const [first, second] = [await heapAfterDay(home, 1), await heapAfterDay(home, 2)];
  expect((second - first) / SESSIONS_A_DAY).toBeLessThan(ID_BYTES / 2);
});
