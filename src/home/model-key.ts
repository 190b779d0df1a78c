import { chmodSync, rmSync } from 'node:fs';
import { Problem } from '../core/errors.ts';
import { readText, statOf, writeAtomically } from './files.ts';
import type { Home } from './paths.ts';

/** The key in a text, which must be able to travel in a header. */
export function keyIn(text: string, where: string): string {
  const key = text.trim();
  if (/^[!-~]{1,4096}$/.test(key)) return key;
  throw new Problem('bad_key', `${where} does not hold a key, which is one word on one line.`, 400);
}

export function readModelKey({ modelKey }: Home): string | undefined {
  const text = readText(modelKey);
  if (!text?.trim()) return undefined;
  // One that was put there by hand may be open to others.
  if ((statOf(modelKey)?.mode ?? 0) & 0o077) chmodSync(modelKey, 0o600);
  return keyIn(text, modelKey);
}

/** Undefined removes the key. */
export function writeModelKey({ modelKey }: Home, key: string | undefined): void {
  if (key === undefined) rmSync(modelKey, { force: true });
  else writeAtomically(modelKey, `${key}\n`, 0o600);
}
