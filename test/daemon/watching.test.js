// How the daemon comes to know of new lines, and what it holds open to do so.
import { appendFileSync, chmodSync, linkSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startWatching } from '../../src/daemon/watching/watcher.ts';
import { BOUND_BY_MODES, failing, WHY_NO_STRACE } from '../support/confinement.js';
import { skipping } from '../support/needs.js';
import { eventually, sandbox } from '../support/sandbox.js';
import { states, uneventful } from '../support/stories.js';
import { story } from '../support/transcript.js';
import { world } from '../support/world.js';

const RULE = 'Never commit to main.';
const moreOf = ({ id }) => states(RULE, { id, day: 2 }).text();
const subagentPath = (box, session) => join(box.pathOf(session).replace(/\.jsonl$/, ''), 'subagents', 'agent-1.jsonl');

/** Unlike a sync, this prompts no reading. It gives up well before the minute after which a rescan is due anyway. */
const reaches = ({ api }, status) =>
  eventually(async () => expect(await api('GET /v1/status', {})).toMatchObject(status));

function handlesOf(pid) {
  const descriptors = readdirSync(`/proc/${pid}/fdinfo`);
  const watches = descriptors.flatMap((descriptor) => {
    try {
      return readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, 'utf8').match(/^inotify /gm) ?? [];
    } catch {
      // It was closed meanwhile.
      return [];
    }
  });
  return descriptors.length + watches.length;
}

describe.runIf(process.platform === 'linux')('on Linux', () => {
  it('holds under 200 descriptors and watches for 20,000 fresh transcripts', { timeout: 180_000 }, async () => {
    const box = sandbox();
    // What is watched does not hang on what the files hold, and empty ones that name no session are soon read.
    for (let index = 0; index < 20_000; index += 1) {
      const folder = `shop${index % 50}`;
      const hasOwnFolder = index < 300;
      box.file(
        hasOwnFolder ? subagentPath(box, { id: index, folder }) : box.pathOf({ id: `agent-${index}`, folder }),
        '',
      );
    }
    const daemon = await box.serve();
    await daemon.api('POST /v1/sync', {});

    // Watches start in turn, so all of them have once a new folder's is seen to work.
    const latest = story({ id: 'latest', folder: 'shop7' });
    for (const toolCalls of [1, 2, 3]) {
      box.file(subagentPath(box, latest), latest.runs('ls').text());
      await reaches(daemon, { toolCalls });
    }
    expect(handlesOf(daemon.pid)).toBeLessThan(200);
  });

  it.skipIf(skipping(process.platform === 'linux' && WHY_NO_STRACE))(
    'polls for appends, and says so, when the system has no watch left to give',
    async () => {
      const box = sandbox();
      const told = uneventful();
      const path = box.writeLive(told);
      const daemon = await box.serve({ under: failing('inotify_add_watch', 'ENOSPC') });
      await reaches(daemon, { userMessages: 1, faults: [expect.stringMatching(/polled instead: ENOSPC/)] });
      await daemon.api('POST /v1/sync', {});

      appendFileSync(path, moreOf(told));
      await reaches(daemon, { userMessages: 2 });
    },
  );
});

describe('a transcript or a folder that may not be read', () => {
  async function withLockedHistory() {
    const box = sandbox();
    const [locked, lockedIn] = [states(RULE), states(RULE, { folder: '/work/blog' })];
    box.write(uneventful(), locked, lockedIn);
    const paths = [box.pathOf(locked), dirname(box.pathOf(lockedIn))];
    for (const path of paths) chmodSync(path, 0);
    const { api } = await box.serve({ under: BOUND_BY_MODES });
    const sync = () => api('POST /v1/sync', {});
    const whileLocked = await sync();
    for (const path of paths) chmodSync(path, 0o700);
    return { paths, sync, whileLocked };
  }

  it('is named, holds up no other, and is read once it may be', async () => {
    const { sync, whileLocked } = await withLockedHistory();
    expect(whileLocked.sessions).toBe(1);
    expect(whileLocked.faults.sort()).toEqual([
      expect.stringMatching(/^Cannot list .*-work-blog: EACCES/),
      expect.stringMatching(/^Cannot read -work-shop\/.*\.jsonl: EACCES/),
    ]);
    expect(await sync()).toMatchObject({ sessions: 3, faults: [] });
  });

  it('is no fault once it is deleted', async () => {
    const { paths, sync } = await withLockedHistory();
    for (const path of paths) rmSync(path, { recursive: true });
    expect(await sync()).toMatchObject({ sessions: 1, faults: [] });
  });
});

it.each([
  ['ahead, as after sleep', 8],
  ['back', -8],
])('finds what no watch reported when the clock jumps %s', async (_, hours) => {
  const home = world();
  const told = uneventful();
  // A folder's watch does not see a write that goes through a name in another folder.
  const backDoor = join(home.root, 'back-door');
  linkSync(home.writeLive(told), backDoor);
  const rescan = vi.spyOn(home.engine.learner, 'rescan');
  const stop = startWatching(home.engine);
  try {
    // One at the start, and one when the watches are in place.
    await eventually(() => expect(rescan).toHaveResolvedTimes(2));
    appendFileSync(backDoor, moreOf(told));
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + hours * 3_600_000 });
    onTestFinished(() => vi.useRealTimers());
    await reaches(home, { userMessages: 2 });
  } finally {
    await stop();
  }
});

it('makes one reading, of the new bytes alone, of 1,000 appends during a slow job', async () => {
  const home = world();
  const told = uneventful();
  await home.learn(told);
  let endJob;
  const slowJob = home.engine.learner.change(() => new Promise((resolve) => (endJob = resolve)));
  const run = vi.spyOn(home.engine.tasks, 'run');

  for (let append = 0; append < 1000; append += 1) {
    appendFileSync(home.pathOf(told), `${JSON.stringify(told.says(`Go ${append}`).records.at(-1))}\n`);
    home.engine.learner.notice(home.pathOf(told));
    await new Promise(setImmediate);
  }
  endJob();
  await slowJob;

  expect(await home.sync()).toMatchObject({ userMessages: 1001 });
  expect(run.mock.calls.filter(([{ id }]) => id === 'learning.read')).toHaveLength(1);
  expect((await home.api('GET /v1/progress', {})).bytesRead).toBe(told.text().length);
});
