// Tests that need a program which a developer's machine may lack.
import { spawnSync } from 'node:child_process';

export const canRun = (program, ...args) => spawnSync(program, args, { stdio: 'ignore' }).status === 0;

const told = new Set();

/** For `describe.skipIf`: says once why tests are skipped. CI has everything, so there a reason is a failure. */
export function skipping(reason) {
  if (!reason) return false;
  if (process.env.CI) throw new Error(`CI must run every test, but ${reason}.`);
  if (!told.has(reason)) process.stderr.write(`Some tests are skipped: ${reason}.\n`);
  told.add(reason);
  return true;
}
