// What `serve` does differently when the launcher runs it, with nobody watching.
import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Problem, unlessThrown } from '../core/errors.ts';
import { oneLine } from '../core/text.ts';
import { statOf, writeAtomically } from '../home/files.ts';
import { PACKAGE_ROOT } from '../home/package.ts';
import type { Home } from '../home/paths.ts';
import { loadDriver } from '../home/sqlite.ts';
import { isDamage } from '../store/damage.ts';
import { startDetached } from './control.ts';
import { servicePaths } from './installation.ts';
import { HALTED, haltReply } from './launcher.ts';
import { packageStamp } from './package.ts';

const UPGRADE_POLL_MS = 5000;
const DRIVER_BUILD_MS = 15 * 60_000;
/** EX_TEMPFAIL. Any status but 0 has the service manager start us again. */
const RESTART_STATUS = 75;

export const isSupervised = (): boolean => Boolean(process.env.SAIDONCE_SERVICE);

/** Takes this run off the launcher's list of crashes. */
export const noteOrderlyEnd = (home: Home): void => rmSync(servicePaths(home).starts, { force: true });

/** Returns the last words for a fault that starting again cannot mend, and throws any other. */
export function giveUp(home: Home, error: unknown): string {
  // The next start replaces a damaged database.
  if (!(error instanceof Problem) || isDamage(error)) throw error;
  noteOrderlyEnd(home);
  // Learning goes on in the other daemon.
  if (error.code === 'already_running') return error.message;
  const reason = oneLine(error.message);
  writeAtomically(home.haltNotice, haltReply(reason));
  return `${HALTED} ${reason}`;
}

/** An upgrade may take the installed package away for a while. The copy that runs meanwhile watches for its return. */
const stamps = (): string => `${packageStamp()} ${packageStamp(process.env.SAIDONCE_PACKAGE)}`;

/** npm compiles the driver minutes after it has put the package in place. False if the package changes meanwhile. */
export async function awaitDriver(): Promise<boolean> {
  const [started, deadline] = [stamps(), (statOf(PACKAGE_ROOT)?.ctimeMs ?? 0) + DRIVER_BUILD_MS];
  while (Date.now() < deadline && !unlessThrown(loadDriver)) {
    await sleep(UPGRADE_POLL_MS);
    if (stamps() !== started) return false;
  }
  return true;
}

/** Resolves once the package has changed and come to rest. Old code must not go on to load new modules. */
export async function upgraded(): Promise<void> {
  const started = stamps();
  for (let last = started; ; ) {
    await sleep(UPGRADE_POLL_MS, undefined, { ref: false });
    const stamp = stamps();
    if (stamp !== started && stamp === last) return;
    last = stamp;
  }
}

/** Has the launcher run again. Returns the status to exit with. */
export function handOver(home: Home): number {
  noteOrderlyEnd(home);
  if (process.env.SAIDONCE_SERVICE === 'detached') startDetached(home);
  return RESTART_STATUS;
}
