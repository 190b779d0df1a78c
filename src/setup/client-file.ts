// Our entries in a file of settings that an agent, its user and we all write to.
import { basename, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { Entry, Findings, SettingsFile, SharedFile } from '../agents/agent.ts';
import { COMMAND_MARK } from '../agents/names.ts';
import { Problem } from '../core/errors.ts';
import { hashOf } from '../core/hash.ts';
import { describeInvalid } from '../core/invalid.ts';
import { decodeExactly, encodeLike, readBytes, readText } from '../home/files.ts';
import { parseJsonFile } from '../home/json.ts';
import type { Home } from '../home/paths.ts';
import { fileChange, type SetupStep } from './change.ts';
import { withAdded, withRemoved, withReplaced } from './json-text.ts';
import { parseTomlFile, withoutTable, withTable } from './toml-text.ts';

interface Format {
  parse: (path: string, text: string) => unknown;
  add: (text: string | undefined, entry: Entry) => string;
  /** `original` is the file before our entries went in. Undefined removes the file. */
  remove: (text: string, entry: Entry, original?: string) => string | undefined;
}

const EMPTY_JSON = '{}\n';

const FORMATS: Record<SettingsFile['format'], Format> = {
  json: {
    parse: (path, text) => (text.trim() ? parseJsonFile(path, text) : {}),
    add: (text, { path, value }) => withAdded(text?.trim() ? text : EMPTY_JSON, path, value),
    remove: (text, { path, filler }, original) =>
      filler
        ? withReplaced(text, path, filler)
        : (withRemoved(text, path, original) ?? (original?.trim() ? EMPTY_JSON : original)),
  },
  toml: {
    parse: parseTomlFile,
    add: (text = '', { path, value }) => withTable(text, path, value),
    remove: (text, { path }, original) => withoutTable(text, path) || (original === undefined ? undefined : ''),
  },
};

export const valueOf = ({ path, format }: SettingsFile): unknown => FORMATS[format].parse(path, readText(path) ?? '');

function parse<Found>({ path, format, shape }: SharedFile<Found>, text = ''): Findings & Found {
  const parsed = shape.safeParse(FORMATS[format].parse(path, text));
  if (parsed.success) return parsed.data;
  throw new Problem('invalid_client_file', `${path} is not as its agent reads it: ${describeInvalid(parsed.error)}`);
}

export const contentOf = <Found>(file: SharedFile<Found>): Findings & Found => parse(file, readText(file.path));

/** The file as it was before our entries went in. There is none if it did not exist. */
const backupOf = (home: Home, path: string): string =>
  join(home.backups, `${hashOf(path).slice(0, 8)}-${basename(path)}`);

/** An entry that is already as wanted stays where it is. */
function withEntries(
  file: SharedFile,
  text: string | undefined,
  wanted: Entry[],
  original?: string,
): string | undefined {
  const { add, remove } = FORMATS[file.format];
  const asFound = wanted.map((entry) => parse(file, add(undefined, entry)).ours[0]?.value);
  const placeOf = ({ value }: Entry): number => asFound.findIndex((each) => isDeepStrictEqual(each, value));

  const { ours, taken = [] } = parse(file, text);
  const places = ours.map(placeOf);
  const stale = ours.findLast((entry, index) => places.indexOf(placeOf(entry)) < index || placeOf(entry) < 0);
  if (stale && text) return withEntries(file, remove(text, stale, original), wanted, original);
  return wanted
    .filter(({ path }, index) => !places.includes(index) && !taken.some((each) => isDeepStrictEqual(each.path, path)))
    .reduce<string | undefined>(add, text);
}

/** The changes that leave exactly the `wanted` entries of ours in a file, and every other byte as it is. */
export function entryChanges(home: Home, file: SharedFile, wanted: Entry[]): SetupStep[] {
  // A file that we have no business with may be as broken as it likes.
  if (wanted.length === 0 && !readText(file.path)?.includes(COMMAND_MARK)) return [];
  const bytes = readBytes(file.path);
  const text = bytes && decodeExactly(file.path, bytes);
  const backup = backupOf(home, file.path);
  const edited = withEntries(file, text, wanted, readText(backup));
  if (edited === text) return [];
  // Nothing is written that does not parse.
  parse(file, edited);

  const hasOurs = parse(file, text).ours.length > 0;
  const verb = wanted.length === 0 ? 'Remove' : hasOurs ? 'Update' : 'Add';
  const content = edited === undefined ? undefined : encodeLike(bytes, edited);
  return [
    ...(hasOurs ? [] : fileChange(`Back up ${basename(file.path)}`, backup, bytes, { mode: 0o600, isShown: false })),
    ...fileChange(`${verb} ${file.subject}`, file.path, content, { mode: bytes ? undefined : 0o600 }),
  ];
}
