// Clocks, processes and sandboxes for the benchmarks.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync } from 'node:fs';
import { Agent, request } from 'node:http';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fileURLToPath } from 'node:url';
import { MALLOC_TUNING } from '../src/daemon/v8.ts';
import { readAddress } from '../src/home/address.ts';
import { homeFrom } from '../src/home/paths.ts';

export const pathTo = (relative) => fileURLToPath(new URL(relative, import.meta.url));
export const BIN = pathTo('../dist/cli/main.js');

const scratch = mkdtempSync(join(tmpdir(), 'so-bench-'));
const children = new Set();
process.on('SIGINT', () => process.exit(130));
process.on('exit', () => {
  for (const child of children) child.kill('SIGKILL');
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

export const scratchFolder = () => mkdtempSync(join(scratch, 'f'));

/** A temporary home with a clean environment, whose projects folder is `projects` if one is given. */
export function sandbox(projects) {
  const root = scratchFolder();
  const env = { PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, LANG: 'C.UTF-8', HOME: root, SAIDONCE_PORT: '0' };
  const home = homeFrom(env);
  mkdirSync(projects ? home.agent.folder : home.projects, { recursive: true });
  if (projects) symlinkSync(projects, home.projects);
  return { root, env, home };
}

/** For another tool, which may follow no link, and must not write into the history that it was given. */
export function sandboxWithCopy(projects) {
  const box = sandbox();
  cpSync(projects, box.home.projects, { recursive: true, preserveTimestamps: true });
  return box;
}

export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];
export const median = (values) => percentile(values, 0.5);

/** Runs a whole process, and gives its milliseconds. */
export function timed({ env, root }, [program, ...args], input) {
  const began = performance.now();
  const { status, stderr, stdout } = spawnSync(program, args, {
    env,
    cwd: root,
    input,
    maxBuffer: 2 ** 28,
    encoding: 'utf8',
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} exited with ${status}: ${stderr}`);
  return { milliseconds: performance.now() - began, stdout };
}

/** The median of each job. They take turns, so that a busy moment slows them all. */
export function inTurns(rounds, jobs) {
  const times = Array.from({ length: rounds }, (_, round) => jobs.map((job) => job(round).milliseconds));
  return jobs.map((_, index) => median(times.map((round) => round[index])));
}

/**
 * For jobs that differ by less than the machine's speed wavers. The order turns round each time, and each job's figure is
 * the first job's median plus the median of its difference from that job in the same round.
 */
export function inPairs(rounds, jobs) {
  const times = Array.from({ length: rounds }, (_, round) => {
    const inOrder = (items) => (round % 2 ? items.toReversed() : items);
    return inOrder(inOrder(jobs).map((job) => job(round).milliseconds));
  });
  const first = median(times.map((round) => round[0]));
  return jobs.map((_, index) => first + median(times.map((round) => round[index] - round[0])));
}

export async function until(isDone, limitMs = 600_000) {
  for (const began = performance.now(); !(await isDone()); await sleep(10)) {
    if (performance.now() - began > limitMs) throw new Error(`Nothing happened for ${limitMs} ms.`);
  }
}

/** With the environment that the launcher gives the daemon. */
export function launch({ env, root }, args) {
  const child = spawn(process.execPath, args, {
    env: { ...env, ...MALLOC_TUNING },
    cwd: root,
    stdio: ['ignore', 'ignore', 'inherit'],
  });
  const exited = once(child, 'exit');
  children.add(child);
  return { pid: child.pid, stop: () => (child.kill(), children.delete(child), exited) };
}

/** Starts a server that writes daemon.json: ours by default. */
export async function serve(box, args = [BIN, 'serve']) {
  const { pid, stop } = launch(box, args);
  await until(() => readAddress(box.home)?.pid === pid, 30_000);
  const { socket: socketPath, token } = readAddress(box.home);
  const agent = new Agent({ keepAlive: true });

  async function call(route, body) {
    const [method, path] = route.split(' ');
    const sent = request({
      agent,
      socketPath,
      method,
      path,
      headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    });
    const [reply] = await once(sent.end(typeof body === 'object' ? JSON.stringify(body) : body), 'response');
    const answer = JSON.parse(Buffer.concat(await reply.toArray()).toString());
    if (reply.statusCode !== 200) throw new Error(`${route}: ${answer.message}`);
    return answer;
  }
  return { pid, call, stop: () => (agent.destroy(), stop()) };
}

const psField = (pid, field) =>
  spawnSync('ps', ['-o', `${field}=`, '-p', String(pid)], { encoding: 'utf8' }).stdout.trim();

export const residentMiB = (pid) => Number(psField(pid, 'rss')) / 1024;

/** The most that it has held. Only Linux keeps count, so elsewhere this is what it holds now. */
export const peakMiB = (pid) =>
  process.platform === 'linux'
    ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
    : residentMiB(pid);

/** Processor seconds so far, of all threads. Linux's `ps` gives only whole ones. */
export function cpuSeconds(pid) {
  if (process.platform !== 'linux')
    return psField(pid, 'time')
      .split(':')
      .reduce((sum, part) => sum * 60 + Number(part), 0);
  const [user, system] = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ').slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

/** Long enough for the worker to end and the heap to be shrunk. */
const QUIET_SECONDS = 32;
const QUIET_SHARE = 0.075;

/** Waits until a process has been quiet for that long. */
export async function restingMiB(pid) {
  for (let quiet = 0; quiet < QUIET_SECONDS; ) {
    const before = cpuSeconds(pid);
    await sleep(2000);
    quiet = cpuSeconds(pid) - before < 2 * QUIET_SHARE ? quiet + 2 : 0;
  }
  return residentMiB(pid);
}
