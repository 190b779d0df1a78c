import { randomUUID } from 'node:crypto';
import { appendFileSync, cpSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { backupPath } from '../src/store/backup.ts';
import { FOLDER, linesOf, pitfall, teaching, words } from './histories.js';
import { restingMiB, sandbox, serve } from './measure.js';

const DAYS = 8;
const EARLY = 2;
const SESSIONS_A_DAY = 15;
const TURNS = 4;
/** The worker ends after ten idle seconds. */
const NIGHT_MS = 12_000;

/** Every other one never says that it has ended, as when its terminal is closed. */
async function session(daemon, box, number) {
  const sessionId = randomUUID();
  const path = join(box.home.projects, 'live', `${sessionId}.jsonl`);
  const hook = (hook_event_name, fields) =>
    daemon.call('POST /v1/hook', {
      hook_event_name,
      session_id: sessionId,
      transcript_path: path,
      cwd: FOLDER,
      ...fields,
    });
  const shell = (command) => ({ tool_name: 'Bash', tool_input: { command } });

  await hook('SessionStart', { source: 'startup' });
  for (let turn = 0; turn < TURNS; turn += 1) {
    await hook('UserPromptSubmit', { prompt: words(40) });
    for (let call = 0; call < 6; call += 1) {
      const run = shell(`cd ${words(1)} && pnpm ${words(3)} 2>&1 | tail -20`);
      await hook('PreToolUse', run);
      await hook('PostToolUse', { ...run, tool_response: { stdout: words(300), stderr: '' } });
    }
    await hook('PostToolUseFailure', { ...shell(pitfall(number).command), error: pitfall(number).error });
    appendFileSync(path, linesOf(teaching(number), { sessionId }));
    await hook('Stop');
  }
  if (number % 2) await hook('SessionEnd', { reason: 'other' });
}

/** A share of the history arrives, sessions come and go, and the user looks around. */
async function day(daemon, box, history, number) {
  const names = readdirSync(history, { recursive: true, encoding: 'utf8' }).filter((name) => name.endsWith('.jsonl'));
  for (const name of names.filter((_, index) => index % DAYS === number))
    cpSync(join(history, name), join(box.home.projects, name));
  rmSync(backupPath(box.home.database), { force: true });
  for (let each = 0; each < SESSIONS_A_DAY; each += 1) await session(daemon, box, number * SESSIONS_A_DAY + each);
  await daemon.call('POST /v1/sync', {});
  for (const page of ['status', 'lessons', 'sessions', 'insights']) await daemon.call(`GET /v1/${page}`);
  for (let each = 0; each < 10; each += 1)
    for (const route of ['search', 'history']) await daemon.call(`GET /v1/${route}?q=${encodeURIComponent(words(3))}`);
}

export async function soak({ history, report }) {
  const box = sandbox();
  mkdirSync(join(box.home.projects, 'live'));
  const daemon = await serve(box);
  const { id } = await daemon.call('POST /v1/lessons', { text: 'Use pnpm, not npm' });
  await daemon.call(`PATCH /v1/guards/${id}`, { mode: 'deny' });

  const rests = [];
  for (let number = 0; number < DAYS; number += 1) {
    await day(daemon, box, history, number);
    if (number === EARLY - 1 || number === DAYS - 1) rests.push(await restingMiB(daemon.pid));
    else await sleep(NIGHT_MS);
  }
  const [early, late] = rests;
  report(`Resting memory after ${DAYS} days of use, against that after ${EARLY}`, {
    value: late,
    floor: early,
    times: 1.03,
    unit: 'MiB',
  });
  await daemon.stop();
}
