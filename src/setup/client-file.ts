import { rmdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import type { HookEntry, JsonEntry, McpServer, SharedFile } from '../agents/agent.ts';
import { DEFAULT_AGENT } from '../agents/index.ts';
import { COMMAND_MARK, FILE_MARK } from '../agents/names.ts';
import { Problem } from '../core/errors.ts';
import { hashOf } from '../core/hash.ts';
import { describeInvalid } from '../core/invalid.ts';
import { REVIEW_MCP_PATH, REVIEW_SKILL } from '../core/review-skill.ts';
import { decodeExactly, encodeLike, readBytes, readText } from '../home/files.ts';
import { parseJsonFile } from '../home/json.ts';
import type { Home } from '../home/paths.ts';
import { shellWord } from '../shell/quote.ts';
import { fileChange, type SetupStep } from './change.ts';
import { withAdded, withRemoved } from './json-text.ts';

// How the agent's hooks and MCP client reach the daemon.

const { setup } = DEFAULT_AGENT;

/** `-q` must come first: it skips the user's .curlrc. The address and token come from a file that the daemon writes. */
const curlToDaemon = (home: Home): string =>
  `curl -q -sf --noproxy '*' --connect-timeout 0.3 -m 1 -K ${shellWord(home.curlConfig)}`;

export const hookEntries = (home: Home): HookEntry[] =>
  setup.hookEntries({ curl: curlToDaemon(home), haltNotice: shellWord(home.haltNotice) });

/** Its command gives up the token only while our own daemon answers and has this port, so a squatter never gets it. */
export function mcpServer(home: Home, port: number, path = '/v1/mcp'): McpServer {
  const hasPort = `grep -qF '//127.0.0.1:${port}/' ${shellWord(home.curlConfig)} 2>/dev/null`;
  const answers = `${curlToDaemon(home)} -d ${shellWord(setup.probe.payload)} >/dev/null 2>&1`;
  const headers = `printf '{"Authorization":"Bearer %s"}' "$(cat ${shellWord(home.token)})"`;
  return {
    url: `http://127.0.0.1:${port}${path}`,
    headersCommand: `${COMMAND_MARK} ${hasPort} && ${answers} && ${headers}`,
  };
}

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

const isOurs = (path: string): boolean => readText(path)?.includes(FILE_MARK) ?? false;

/** A file of the user's own under one of our names. Half a skill is no use, so then neither file is written. */
export const usersSkillFile = (home: Home): string | undefined =>
  Object.values(setup.skillPaths(home)).find((path) => readText(path) !== undefined && !isOurs(path));

export function skillChanges(home: Home, port: number): SetupStep[] {
  if (usersSkillFile(home)) return [];
  const { skill, subagent } = setup.skillPaths(home);
  const texts = setup.skillTexts(mcpServer(home, port, REVIEW_MCP_PATH));
  return [
    ...fileChange(`Write the /${REVIEW_SKILL} skill`, skill, texts.skill),
    ...fileChange("Write that skill's subagent", subagent, texts.subagent),
  ];
}

function removeEmptyFolders(folder: string, below: string): void {
  try {
    for (let each = folder; each !== below; each = dirname(each)) rmdirSync(each);
  } catch {
    // It holds something else, or is a link of the user's.
  }
}

export function skillRemoval(home: Home): SetupStep[] {
  const { skill, subagent } = setup.skillPaths(home);
  const summaries = { [skill]: `Remove the /${REVIEW_SKILL} skill`, [subagent]: "Remove that skill's subagent" };
  return Object.entries(summaries)
    .filter(([path]) => isOurs(path))
    .flatMap(([path, summary]) =>
      fileChange(summary, path, undefined).map((change) => ({
        ...change,
        make() {
          change.make();
          removeEmptyFolders(dirname(path), home.agent.folder);
        },
      })),
    );
}
