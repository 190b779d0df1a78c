import { randomBytes } from 'node:crypto';
import { rmSync } from 'node:fs';
import type { Address } from './address.ts';
import { readText, writeAtomically } from './files.ts';
import type { Home } from './paths.ts';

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
