import { z } from 'zod';
import { Problem } from '../core/errors.ts';
import { describeInvalid, IN_PLAIN_WORDS } from '../core/invalid.ts';
import { describeSettings, Settings } from '../core/settings.ts';
import { decodeExactly, readBytes, writeAtomically } from './files.ts';
import { parseJsonFile } from './json.ts';
import type { Home } from './paths.ts';

const Written = z.record(z.string(), z.unknown());

function check(written: unknown, where: string, status?: number): Settings {
  const parsed = Settings.safeParse(written, IN_PLAIN_WORDS);
  if (parsed.success) return parsed.data;
  throw new Problem(
    'invalid_settings',
    `${where}: ${describeInvalid(parsed.error, [...describeSettings().keys()])}`,
    status,
  );
}

function readWritten(home: Home): unknown {
  const bytes = readBytes(home.settings);
  const text = bytes && decodeExactly(home.settings, bytes);
  return text?.trim() ? parseJsonFile(home.settings, text) : {};
}

export const readSettings = (home: Home): Settings => check(readWritten(home), home.settings);

function withValue(group: unknown, [name, ...rest]: string[], value: unknown): unknown {
  if (name === undefined) return value;
  const { [name]: inner, ...others } = Written.safeParse(group).data ?? {};
  const changed = withValue(inner, rest, value);
  return changed === undefined ? others : { ...others, [name]: changed };
}

/** Changes settings by name, and leaves the rest of the file as written. `undefined` restores a default. */
export function changeSettings(home: Home, changes: Record<string, unknown>): Settings {
  const written = Object.entries(changes).reduce(
    (all, [name, value]) => withValue(all, name.split('.'), value),
    readWritten(home),
  );
  const settings = check(written, 'The settings were not changed', 400);
  writeAtomically(home.settings, `${JSON.stringify(written, null, 2)}\n`, 0o600);
  return settings;
}
