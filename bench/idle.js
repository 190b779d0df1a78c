import { randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { unlessThrown } from '../src/core/errors.ts';
import { FOLDER, linesOf, said, sessionsInProjects, teaching, twentyThousandTranscripts } from './histories.js';
import { BIN, cpuSeconds, launch, pathTo, residentMiB, sandbox, serve, timed, until } from './measure.js';

const SETTLE_MS = 30_000;
/** Long enough to hold rescans in their true proportion. */
const WATCH_MS = 300_000;

const watchesOf = (pid) =>
  readdirSync(`/proc/${pid}/fdinfo`).flatMap(
    (descriptor) =>
      unlessThrown(() => readFileSync(`/proc/${pid}/fdinfo/${descriptor}`, 'utf8').match(/^inotify /gm)) ?? [],
  ).length;

/** The projects with the lowest numbers have been still the longest, and are not watched. */
function oldestIn({ home }, project) {
  const folder = join(home.projects, `project-${project}`);
  return join(folder, readdirSync(folder)[0]);
}

/** The time from a rule's being written to a transcript until a search finds it. */
async function untilServed(daemon, path, { hooksFire } = {}) {
  const marker = `marker${randomUUID().slice(0, 8)}`;
  const prompt = `remember: mind the ${marker}`;
  const payload = { hook_event_name: 'UserPromptSubmit', session_id: 's', cwd: FOLDER, prompt, transcript_path: path };
  const began = performance.now();
  if (hooksFire) await daemon.call('POST /v1/hook', payload);
  appendFileSync(path, linesOf(said(prompt)));
  await until(async () =>
    (await daemon.call(`GET /v1/search?q=${marker}`)).results.some(
      ({ type, text }) => type === 'lesson' && text.includes(marker),
    ),
  );
  return performance.now() - began;
}

export async function idle({ history, report }) {
  const [usual, many] = [sandbox(), sandbox(twentyThousandTranscripts())];
  const floorProcess = launch(sandbox(), [pathTo('floors/idle.js')]);
  timed(many, [process.execPath, BIN, 'learn']);

  const began = performance.now();
  const large = await serve(many);
  await large.call('POST /v1/hook', { hook_event_name: 'SessionStart', session_id: 's', cwd: FOLDER });
  report('Restart with 20,000 transcripts, to a hook answered', { value: performance.now() - began, limit: 1000 });
  await large.call('POST /v1/sync', {});
  report('… bytes read again', { value: (await large.call('GET /v1/progress')).bytesRead, limit: 0, unit: 'B' });

  // This one has just done its whole backfill, which is when a daemon is at its largest.
  const grown = await serve(sandbox(history));
  await grown.call('POST /v1/sync', {});
  symlinkSync(history, join(usual.home.projects, 'history'));
  timed(usual, [process.execPath, BIN, 'learn']);
  const small = await serve(usual);
  mkdirSync(join(usual.home.projects, 'live'));
  appendFileSync(join(usual.home.projects, 'live', 'live.jsonl'), linesOf(teaching(1)));
  await small.call('POST /v1/sync', {});
  await sleep(SETTLE_MS);
  const cpuBefore = cpuSeconds(large.pid);
  await sleep(WATCH_MS);
  const floor = residentMiB(floorProcess.pid);
  report('Idle memory', { value: residentMiB(small.pid), floor, times: 1.3, unit: 'MiB' });
  report('… after doing a whole backfill itself', { value: residentMiB(grown.pid), floor, times: 1.4, unit: 'MiB' });
  report('… with 20,000 transcripts', { value: residentMiB(large.pid), floor, times: 2, unit: 'MiB' });
  report('Idle processor with 20,000 transcripts', {
    value: (100 * (cpuSeconds(large.pid) - cpuBefore) * 1000) / WATCH_MS,
    limit: 0.5,
    unit: '%',
  });

  report('From a line appended to any of them to its lesson served, with hooks', {
    value: await untilServed(large, oldestIn(many, 0), { hooksFire: true }),
    limit: 1000,
  });
  await Promise.all([small, grown, large, floorProcess].map((each) => each.stop()));
}

export async function watching({ report }) {
  for (const projects of [100, 1000]) {
    const box = sandbox(sessionsInProjects(projects));
    timed(box, [process.execPath, BIN, 'learn']);
    const daemon = await serve(box);
    await daemon.call('POST /v1/sync', {});
    report(`Watch handles at ${projects.toLocaleString('en-US')} projects`, {
      value: watchesOf(daemon.pid),
      limit: 64,
      unit: '',
    });
    report('… a line in a project that has long been still, to its lesson served, with hooks', {
      value: await untilServed(daemon, oldestIn(box, 0), { hooksFire: true }),
      limit: 1000,
    });
    report('… a new session there, with no hooks', {
      value: await untilServed(daemon, join(box.home.projects, 'project-1', 'new.jsonl')),
      limit: 30_000,
    });
    report('… an old session there, with no hooks', {
      value: await untilServed(daemon, oldestIn(box, 2)),
      limit: 180_000,
    });
    await daemon.stop();
  }
}
