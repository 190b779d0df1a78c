import { rmSync } from 'node:fs';
import { z } from 'zod';
import { Problem } from '../core/errors.ts';
import { describeInvalid, IN_PLAIN_WORDS } from '../core/invalid.ts';
import { describeSettings, Settings } from '../core/settings.ts';
import { decodeExactly, readBytes, readText, writeAtomically } from './files.ts';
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

interface SettingsFile {
  written: unknown;
  /** A file that is `cut` to nothing has lost the settings that it had, and `written` is their copy. */
  state: 'whole' | 'cut' | 'missing';
}

function readFile(home: Home): SettingsFile {
  const bytes = readBytes(home.settings);
  if (!bytes) return { written: {}, state: 'missing' };
  const text = decodeExactly(home.settings, bytes);
  if (text.trim()) return { written: parseJsonFile(home.settings, text), state: 'whole' };
  const copy = readText(home.settingsCopy);
  return copy ? { written: parseJsonFile(home.settingsCopy, copy), state: 'cut' } : { written: {}, state: 'whole' };
}

function keepCopy(home: Home, written: unknown): void {
  const text = JSON.stringify(written);
  try {
    if (text === '{}') rmSync(home.settingsCopy, { force: true });
    else if (text !== readText(home.settingsCopy)) writeAtomically(home.settingsCopy, text, 0o600);
  } catch {
    // Good settings must take effect on a full disk too.
  }
}

export const readSettings = (home: Home): Settings => check(readFile(home).written, home.settings);

/** Reads the settings in order to act on them, which makes them the last good ones. */
export function adoptSettings(home: Home): { settings: Settings; state: SettingsFile['state'] } {
  const { written, state } = readFile(home);
  const settings = check(written, home.settings);
  if (state === 'whole') keepCopy(home, written);
  return { settings, state };
}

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
    readFile(home).written,
  );
  const settings = check(written, 'The settings were not changed', 400);
  writeAtomically(home.settings, `${JSON.stringify(written, null, 2)}\n`, 0o600);
  keepCopy(home, written);
  return settings;
}
