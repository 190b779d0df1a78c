import { appendFileSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { FOLDER, linesOf, said, teaching, twentyThousandTranscripts } from './histories.js';
import { BIN, cpuSeconds, launch, pathTo, residentMiB, sandbox, serve, timed, until } from './measure.js';

const SETTLE_MS = 30_000;
/** Long enough to hold rescans in their true proportion. */
const WATCH_MS = 300_000;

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
  report('Idle memory', { value: residentMiB(small.pid), floor, times: 1.4, unit: 'MiB' });
  report('… after doing a whole backfill itself', { value: residentMiB(grown.pid), floor, times: 1.4, unit: 'MiB' });
  report('… with 20,000 transcripts', { value: residentMiB(large.pid), floor, times: 2, unit: 'MiB' });
  report('Idle processor with 20,000 transcripts', {
    value: (100 * (cpuSeconds(large.pid) - cpuBefore) * 1000) / WATCH_MS,
    limit: 0.5,
    unit: '%',
  });

  const folder = join(many.home.projects, 'project-123');
  const appended = performance.now();
  appendFileSync(join(folder, readdirSync(folder)[0]), linesOf(said('remember: mind the marker')));
  await until(async () => (await large.call('GET /v1/search?q=marker')).results.some(({ type }) => type === 'lesson'));
  report('From a line appended to any of them to its lesson served', {
    value: performance.now() - appended,
    limit: 1000,
  });
  await Promise.all([small, grown, large, floorProcess].map((each) => each.stop()));
}
