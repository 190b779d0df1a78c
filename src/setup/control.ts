import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { Problem, unlessThrown } from '../core/errors.ts';
import { type Address, readAddress } from '../home/address.ts';
import { askDaemon } from '../home/ask-daemon.ts';
import { readText, statOf } from '../home/files.ts';
import type { Home } from '../home/paths.ts';
import { withdrawAddress } from '../home/publishing.ts';
import { loadDriver } from '../home/sqlite.ts';
import { type Service, servicePaths } from './installation.ts';
import { HALTED } from './launcher.ts';
import { managerOf } from './managers.ts';
import { within } from './patience.ts';

const ANSWER_MS = 5000;
const START_SECONDS = 45;
/** The first start after an upgrade may rewrite the whole database, at no less than this pace. */
const UPGRADE_BYTES_PER_SECOND = 4e6;
const STOP_SECONDS = 10;

export interface FoundDaemon extends Address {
  /** It takes connections and does not answer. */
  isHung: boolean;
}

/** A pid on file proves nothing, since it may be anybody's by now: the daemon has to be there to take a call. */
export async function findDaemon(home: Home): Promise<FoundDaemon | undefined> {
  const answer = await askDaemon(home, { method: 'GET', url: '/v1/progress' }, ANSWER_MS).catch(() => 'none');
  const address = readAddress(home);
  return answer && address ? { ...address, isHung: answer === 'none' } : undefined;
}

/** Why the service last gave up, if that is how it ended. */
export const haltReason = (home: Home): string | undefined =>
  readText(servicePaths(home).output)?.split(HALTED)[1]?.trim();

export function startDetached(home: Home): void {
  // Like a service, it gets none of this shell's variables, and so none of its keys.
  const env = { HOME: home.user, LANG: process.env.LANG };
  spawn('/bin/sh', [servicePaths(home).launcher], { env, detached: true, stdio: 'ignore' }).unref();
}

/** Runs the launcher, and resolves once the daemon answers. */
export async function startDaemon(home: Home, service?: Service): Promise<Address> {
  // The service would wait for it to be built, and the user should not.
  loadDriver();
  const { output, starts } = servicePaths(home);
  for (const path of [output, starts]) rmSync(path, { force: true });
  if (service) managerOf(service).start();
  else startDetached(home);

  const seconds = START_SECONDS + (statOf(home.database)?.size ?? 0) / UPGRADE_BYTES_PER_SECOND;
  const outcome = await within(seconds, async () => (await findDaemon(home)) ?? haltReason(home));
  if (typeof outcome === 'object') return outcome;
  // The user reads it here, and needs no telling at their next session.
  rmSync(home.haltNotice, { force: true });
  throw new Problem('not_started', `The daemon did not start. ${outcome ?? `See ${output} and ${home.log}.`}`);
}

/** False when there is no such process. */
function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  // Zero and below would name whole groups of processes.
  return pid > 0 && (unlessThrown(() => process.kill(pid, name)) ?? false);
}

function hasEnded(pid: number): boolean {
  // In a container nothing may ever collect a detached process that has ended.
  const state = unlessThrown(() => readText(`/proc/${pid}/stat`)) ?? '';
  return !signal(pid, 0) || /\) Z /.test(state);
}

/** Ends this home's daemon, however it was started. Resolves to what it was, once it is gone. */
export async function stopDaemon(home: Home, service?: Service): Promise<Address | undefined> {
  const daemon = await findDaemon(home);
  if (service) await managerOf(service).stop();
  if (!daemon) return undefined;

  for (const name of daemon.isHung ? (['SIGKILL'] as const) : (['SIGTERM', 'SIGKILL'] as const)) {
    if (!hasEnded(daemon.pid)) signal(daemon.pid, name);
    if (!(await within(STOP_SECONDS, () => hasEnded(daemon.pid)))) continue;
    if (readAddress(home)?.pid === daemon.pid) withdrawAddress(home);
    return daemon;
  }
  throw new Problem('not_stopped', `The daemon (pid ${daemon.pid}) could not be stopped.`);
}
