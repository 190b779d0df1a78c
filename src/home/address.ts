import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import { unlessThrown } from '../core/errors.ts';
import { readText, writeAtomically } from './files.ts';
import type { Home } from './paths.ts';

/** How to reach a running daemon. */
export interface Address {
  pid: number;
  port: number;
  /** Null when our home's path is too long for a socket. */
  socket: string | null;
  token: string;
  version: string;
  /** Early releases give none. */
  build?: string;
}

/** Outlives restarts, so that a client that was given it keeps working. */
export function tokenOf(home: Home): string {
  const kept = readText(home.token)?.trim();
  if (kept && /^[\w-]{32,}$/.test(kept)) return kept;
  const token = randomBytes(32).toString('base64url');
  writeAtomically(home.token, `${token}\n`, 0o600);
  return token;
}

function curlConfig({ socket, port, token }: Address): string {
  // curl reads the same escapes as JSON for quotes, backslashes and line ends.
  const options = [
    ...(socket ? [['unix-socket', socket]] : []),
    ['url', `http://127.0.0.1:${port}/v1/hook`],
    ['header', `Authorization: Bearer ${token}`],
    ['header', 'Content-Type: application/json'],
    ['header', 'Expect:'],
  ];
  return options.map(([name, value]) => `${name} = ${JSON.stringify(value)}\n`).join('');
}

export function publishAddress(home: Home, address: Address): void {
  writeAtomically(home.curlConfig, curlConfig(address), 0o600);
  writeAtomically(home.address, `${JSON.stringify(address)}\n`, 0o600);
}

/** So that hooks send nothing to whoever takes our port next. */
export function withdrawAddress(home: Home): void {
  rmSync(home.address, { force: true });
  rmSync(home.curlConfig, { force: true });
}

/** The last address published. A daemon that was killed leaves it behind. */
export function readAddress(home: Home): Address | undefined {
  // Only we write this file, and every command reads it: loading zod for it would double their start-up time.
  const address = unlessThrown((): Address => JSON.parse(readText(home.address) ?? ''));
  return typeof address?.token === 'string' && Number.isInteger(address.pid) ? address : undefined;
}
