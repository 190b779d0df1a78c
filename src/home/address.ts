import { readFileSync } from 'node:fs';
import { unlessThrown } from '../core/errors.ts';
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

/** The last address published. A daemon that was killed leaves it behind. */
export function readAddress(home: Home): Address | undefined {
  // Only we write this file, and every command reads it: loading zod and our decoder for it would double their start-up time.
  const address = unlessThrown((): Address => JSON.parse(readFileSync(home.address, 'utf8')));
  return typeof address?.token === 'string' && Number.isInteger(address.pid) ? address : undefined;
}
