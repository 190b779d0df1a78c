import { existsSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { backupPath } from '../src/store/backup.ts';
import { FOLDER, pitfall, withTenThousandLessons, words } from './histories.js';
import { BIN, inPairs, inTurns, pathTo, percentile, sandbox, sandboxWithCopy, serve, timed, until } from './measure.js';

const shell = (command) => ({ tool_name: 'Bash', tool_input: { command }, tool_use_id: 'call' });

/** The costly case of each hook: a new context, a prompt that matches, a failure that is known. */
const PAYLOADS = {
  SessionStart: () => ({ source: 'startup' }),
  SubagentStart: (round) => ({ agent_id: `agent-${round}` }),
  UserPromptSubmit: () => ({ prompt: `Please fix the ${words(25)} and run the tests` }),
  PreToolUse: () => shell('cd web && pnpm install && pnpm test 2>&1 | tail -20'),
  PostToolUse: () => ({ ...shell('pnpm test 2>&1 | tail -20'), tool_response: { stdout: words(200), stderr: '' } }),
  PostToolUseFailure: (round) => ({ ...shell(pitfall(round).command), error: pitfall(round).error }),
  Stop: () => ({}),
  SessionEnd: () => ({ reason: 'other' }),
};
const EVENTS = Object.keys(PAYLOADS);

const payloadOf = (event, round, session = `session-${round}`) => ({
  hook_event_name: event,
  session_id: session,
  cwd: FOLDER,
  ...PAYLOADS[event](round),
});

function installedCommands(box) {
  timed(box, [process.execPath, BIN, 'install', '--no-service']);
  const { hooks } = JSON.parse(readFileSync(join(box.home.agent.folder, 'settings.json'), 'utf8'));
  return Object.fromEntries(EVENTS.map((event) => [event, hooks[event][0].hooks[0].command]));
}

async function wholeProcesses(box, { peer, history, report }) {
  const [empty, theirBox] = [sandbox(), peer && sandboxWithCopy(history)];
  const [ours, floors] = [installedCommands(box), installedCommands(empty)];
  const route = await serve(empty, ['--import', pathTo('../test/support/typescript.js'), pathTo('floors/route.js')]);
  if (peer?.backfill) timed(theirBox, ['sh', '-c', peer.backfill]);

  for (const event of EVENTS) {
    const job = (where, command) => (round) =>
      timed(
        where,
        ['sh', '-c', command],
        JSON.stringify({ ...payloadOf(event, round), ...(where === theirBox && peer.payload) }),
      );
    const peers = peer?.hooks?.[event] ? [job(theirBox, peer.hooks[event])] : [];
    const [floor, value, theirs] = inPairs(100, [job(empty, floors[event]), job(box, ours[event]), ...peers]);
    report(`${event} hook, whole process`, { value, floor, times: 1.1, theirs });
  }
  await route.stop();
}

/** From the request's leaving to the reply's arriving over a socket that is kept open, so a little more than inside. */
async function roundTrip(daemon, payload) {
  const began = performance.now();
  await daemon.call('POST /v1/hook', payload);
  return performance.now() - began;
}

/** One session's hooks, in the proportions of real work, until `goesOn` says no more. */
async function work(daemon, session, pauseMs, goesOn) {
  const turn = [
    'UserPromptSubmit',
    ...Array.from({ length: 6 }, () => ['PreToolUse', 'PostToolUse']).flat(),
    'PreToolUse',
    'PostToolUseFailure',
    'Stop',
  ];
  const times = [await roundTrip(daemon, payloadOf('SessionStart', 0, session))];
  for (let round = 0; goesOn(round); round += 1) {
    await sleep(Math.random() * 2 * pauseMs);
    times.push(await roundTrip(daemon, payloadOf(turn[round % turn.length], round, session)));
  }
  return times;
}

async function insideDaemon(daemon, box, { history, report }) {
  for (const event of EVENTS) {
    const times = [];
    for (let round = 100; round < 600; round += 1) {
      await sleep(2);
      times.push(await roundTrip(daemon, payloadOf(event, round)));
    }
    report(`${event} hook, p99`, { value: percentile(times, 0.99), limit: event === 'UserPromptSubmit' ? 10 : 5 });
  }

  const sessions = Array.from({ length: 20 }, (_, index) => work(daemon, `busy-${index}`, 25, (round) => round < 160));
  report('Any hook with 20 sessions at once, p99', {
    value: percentile((await Promise.all(sessions)).flat(), 0.99),
    limit: 25,
  });

  let isReading = true;
  symlinkSync(history, join(box.home.projects, 'backfill'));
  const [times] = await Promise.all([
    work(daemon, 'during', 3, () => isReading),
    daemon.call('POST /v1/sync', {}).then(() => (isReading = false)),
  ]);
  report('Any hook during a backfill, p99', { value: percentile(times, 0.99), limit: 25 });

  let isIndexing = true;
  const [later] = await Promise.all([
    work(daemon, 'after', 3, () => isIndexing),
    until(async () => (await daemon.call('GET /v1/history?q=')).unindexed === 0).then(() => (isIndexing = false)),
  ]);
  report('Any hook while the search index fills, p99', { value: percentile(later, 0.99), limit: 25 });
}

export async function hooks(run) {
  const { box, daemon } = await withTenThousandLessons(1);
  // Hooks beside a backfill and its indexing have rows of their own.
  await until(() => existsSync(backupPath(box.home.database)));
  await until(async () => (await daemon.call('GET /v1/history?q=')).unindexed === 0);
  await wholeProcesses(box, run);
  const [value, floor] = inTurns(30, [
    () => timed(box, [process.execPath, BIN, 'status']),
    () => timed(box, [process.execPath, '-e', '0']),
  ]);
  run.report('saidonce status, whole process', { value, floor, times: 4 });
  await insideDaemon(daemon, box, run);
  await daemon.stop();
}
