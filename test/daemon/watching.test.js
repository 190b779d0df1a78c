// How the daemon comes to know of new lines, and what it holds open to do so.
import { appendFileSync, chmodSync, linkSync, mkdirSync, readdirSync, readFileSync, rmSync, utimesSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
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
  it('holds under 120 descriptors and watches for 300 projects with subagents', async () => {
    const box = sandbox();
    // What is watched does not hang on what the files hold, and empty ones that name no session are soon read.
    for (let id = 0; id < 300; id += 1) box.file(subagentPath(box, { id, folder: `shop${id}` }), '');
    const daemon = await box.serve();
    await daemon.api('POST /v1/sync', {});

    const latest = story({ id: 'latest', folder: 'new-shop' });
    for (const toolCalls of [1, 2, 3]) {
      box.file(subagentPath(box, latest), latest.runs('ls').text());
      await reaches(daemon, { toolCalls });
    }
    expect(handlesOf(daemon.pid)).toBeLessThan(120);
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

describe('a project that has been still for longer than a hundred others', () => {
  async function watched() {
    const home = world();
    const told = uneventful();
    await home.learn(told);
    utimesSync(dirname(home.pathOf(told)), 0, 0);
    for (let index = 0; index < 100; index += 1) mkdirSync(join(home.home.projects, `other-${index}`));
    const rescan = vi.spyOn(home.engine.learner, 'rescan');
    onTestFinished(startWatching(home.engine));
    await eventually(() => expect(rescan).toHaveResolved());
    return { home, told };
  }

  it('is followed from its first hook on, with no scan', async () => {
    const { home, told } = await watched();
    vi.spyOn(home.engine.learner, 'look').mockResolvedValue();
    appendFileSync(home.pathOf(told), moreOf(told));
    await home.hook('UserPromptSubmit', { prompt: RULE, transcript_path: home.pathOf(told) });
    await reaches(home, { userMessages: 2 });
    appendFileSync(home.pathOf(told), moreOf(told));
    await reaches(home, { userMessages: 3 });
  });

  it('has a new session found with no hook and no scan', async () => {
    const { home } = await watched();
    vi.spyOn(home.engine.learner, 'look').mockResolvedValue();
    home.writeLive(states(RULE));
    await reaches(home, { sessions: 2 });
  });

  it('is found within three minutes, however long a scan takes', async () => {
    const { home, told } = await watched();
    home.engine.learner.emit('scanned', { changed: [], folders: [], milliseconds: 10_000 });
    appendFileSync(home.pathOf(told), moreOf(told));
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 180_000 });
    onTestFinished(() => vi.useRealTimers());
    await reaches(home, { userMessages: 2 });
  });

  it('is found with no hook', async () => {
    const { home, told } = await watched();
    appendFileSync(home.pathOf(told), moreOf(told));
    await reaches(home, { userMessages: 2 });
  });
});

it('follows a profile from when it is listed, and no longer once its agent is off', async () => {
  const home = world();
  const told = uneventful();
  const path = home.file(join(home.root, 'work/projects/shop', `${told.id}.jsonl`), told.text());
  onTestFinished(startWatching(home.engine));
  home.configure({ agents: { claude: { folders: ['~/work'] } } });
  await reaches(home, { userMessages: 1 });

  home.configure({ agents: { claude: { folders: ['~/work'], enabled: false } } });
  appendFileSync(path, moreOf(told));
  await sleep(200);
  expect(await home.sync()).toMatchObject({ userMessages: 1, faults: [] });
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
    await eventually(() => expect(rescan).toHaveResolvedTimes(1));
    appendFileSync(backDoor, moreOf(told));
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + hours * 3_600_000 });
    onTestFinished(() => vi.useRealTimers());
    await reaches(home, { userMessages: 2 });
  } finally {
    stop();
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
