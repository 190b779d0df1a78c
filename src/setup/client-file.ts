import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { JsonEntry, SharedFile } from '../agents/agent.ts';
import { Problem } from '../core/errors.ts';
import { hashOf } from '../core/hash.ts';
import { describeInvalid } from '../core/invalid.ts';
import { decodeExactly, encodeLike, readBytes, readText } from '../home/files.ts';
import { parseJsonFile } from '../home/json.ts';
import type { Home } from '../home/paths.ts';
import { fileChange, type SetupStep } from './change.ts';
import { withAdded, withRemoved } from './json-text.ts';

const EMPTY = '{}\n';

function parse<Found>({ path, shape }: SharedFile<Found>, text = ''): { ours: JsonEntry[] } & Found {
  const parsed = shape.safeParse(text.trim() ? parseJsonFile(path, text) : {});
  if (parsed.success) return parsed.data;
  throw new Problem('invalid_client_file', `${path} is not as Claude Code reads it: ${describeInvalid(parsed.error)}`);
}

export const contentOf = <Found>(file: SharedFile<Found>): { ours: JsonEntry[] } & Found =>
  parse(file, readText(file.path));

/** The file as it was before our entries went in. There is none if it did not exist. */
const backupOf = (home: Home, path: string): string =>
  join(home.backups, `${hashOf(path).slice(0, 8)}-${basename(path)}`);

function withoutOurs(file: SharedFile, text?: string, original?: string): string | undefined {
  const [entry] = parse(file, text).ours;
  if (!entry || !text) return text;
  const whenEmptied = original?.trim() ? EMPTY : original;
  return withoutOurs(file, withRemoved(text, entry.path, original) ?? whenEmptied, original);
}

/** The changes that leave exactly the `wanted` entries of ours in a file, and every other byte as it is. */
export function entryChanges(home: Home, file: SharedFile, wanted: JsonEntry[]): SetupStep[] {
  const bytes = readBytes(file.path);
  const text = bytes && decodeExactly(file.path, bytes);
  const backup = backupOf(home, file.path);
  const present = parse(file, text).ours;
  const bare = withoutOurs(file, text, readText(backup));
  const start = wanted.length === 0 || bare?.trim() ? bare : EMPTY;
  const edited = start && wanted.reduce((all, { path, value }) => withAdded(all, path, value), start);

  const valuesOf = (entries: JsonEntry[]): Set<unknown> => new Set(entries.map(({ value }) => value));
  if (isDeepStrictEqual(valuesOf(present), valuesOf(parse(file, edited).ours))) return [];
  const verb = wanted.length === 0 ? 'Remove' : present.length > 0 ? 'Update' : 'Add';
  const content = edited === undefined ? undefined : encodeLike(bytes, edited);
  return [
    ...(present.length === 0
      ? fileChange(`Back up ${basename(file.path)}`, backup, bytes, { mode: 0o600, isShown: false })
      : []),
    ...fileChange(`${verb} ${file.subject}`, file.path, content, { mode: bytes ? undefined : 0o600 }),
  ];
}
