// How the hooks and the MCP client of each profile reach the daemon.
import { rmdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Entry, FoundHook, HookEntry, HookStanding, McpServer, Setup, SkillFile } from '../agents/agent.ts';
import { PROBE } from '../agents/hook-protocol.ts';
import { agentNamed } from '../agents/index.ts';
import { COMMAND_MARK, FILE_MARK } from '../agents/names.ts';
import { groupBy, uniqueBy } from '../core/collections.ts';
import { REVIEW_MCP_PATH } from '../core/review-skill.ts';
import { resolveLinks } from '../daemon/files/disk.ts';
import { readText, statOf } from '../home/files.ts';
import type { Home } from '../home/paths.ts';
import type { Profile } from '../home/profiles.ts';
import { shellWord } from '../shell/quote.ts';
import { fileChange, type SetupStep } from './change.ts';
import { contentOf, entryChanges, valueOf } from './client-file.ts';

type ServerFile = ReturnType<Setup['serverFile']>;

export const setupOf = ({ agent }: Pick<Profile, 'agent'>): Setup => agentNamed(agent).setup;

/**
 * `-q` must come first: it skips the user's .curlrc. The address and token come from a file that the daemon writes.
 * Users have trusted hooks with this very text, so what has to change goes into that file.
 */
const curlToDaemon = (home: Home): string =>
  `curl -q -sf --noproxy '*' --connect-timeout 0.3 -m 1 -K ${shellWord(home.curlConfig)}`;

export const hookEntries = (home: Home, profile: Pick<Profile, 'agent'>): HookEntry[] =>
  setupOf(profile).hookEntries({ curl: curlToDaemon(home), haltNotice: shellWord(home.haltNotice) });

/** Its command gives up the token only while our own daemon answers and has this port, so a squatter never gets it. */
export function mcpServer(home: Home, port: number, path = '/v1/mcp'): McpServer {
  const hasPort = `grep -qF '//127.0.0.1:${port}/' ${shellWord(home.curlConfig)} 2>/dev/null`;
  const answers = `${curlToDaemon(home)} -d ${shellWord(PROBE)} >/dev/null 2>&1`;
  const headers = `printf '{"Authorization":"Bearer %s"}' "$(cat ${shellWord(home.token)})"`;
  return {
    url: `http://127.0.0.1:${port}${path}`,
    headersCommand: `${COMMAND_MARK} ${hasPort} && ${answers} && ${headers}`,
  };
}

export const serverEntries = (home: Home, profile: Profile, port: number): Entry[] =>
  setupOf(profile).serverEntries({ main: mcpServer(home, port), review: mcpServer(home, port, REVIEW_MCP_PATH) });

/** The file that the agent reads now, and then one that it passes over, where entries of ours may be left. */
export function serverFilesOf(profile: Profile): [ServerFile, ...ServerFile[]] {
  const file = setupOf(profile).serverFile(profile.places);
  const { supersededBy: path } = file;
  return path && statOf(path) ? [{ ...file, path }, file] : [file];
}

const skillFilesOf = (profile: Profile): SkillFile[] => setupOf(profile).skillFiles(profile.places);

const isOurs = ({ path }: SkillFile): boolean => readText(path)?.includes(FILE_MARK) ?? false;

/** A file of the user's own under one of our names. Half a skill is no use, so then none is written. */
export const usersSkillFile = (profile: Profile): string | undefined =>
  skillFilesOf(profile).find((file) => readText(file.path) !== undefined && !isOurs(file))?.path;

export function skillChanges(home: Home, profile: Profile, port: number): SetupStep[] {
  if (usersSkillFile(profile)) return [];
  const review = mcpServer(home, port, REVIEW_MCP_PATH);
  return skillFilesOf(profile).flatMap(({ path, subject, text }) => fileChange(`Write ${subject}`, path, text(review)));
}

function removeEmptyFolders(folder: string, below: string): void {
  try {
    for (let each = folder; each !== below; each = dirname(each)) rmdirSync(each);
  } catch {
    // It holds something else, or is a link of the user's.
  }
}

function skillRemoval(profile: Profile): SetupStep[] {
  return skillFilesOf(profile)
    .filter(isOurs)
    .flatMap(({ path, subject }) =>
      fileChange(`Remove ${subject}`, path, undefined).map((change) => ({
        ...change,
        make() {
          change.make();
          removeEmptyFolders(dirname(path), profile.places.agent.folder);
        },
      })),
    );
}

function filesOf(profile: Profile): string[] {
  const [setup, { places }] = [setupOf(profile), profile];
  return [setup.hookFile(places), serverFilesOf(profile)[0], ...setup.skillFiles(places)].map(({ path }) => path);
}

/** Profiles may share a file through a link. */
const realFileOf = ({ path = '' }: Pick<SetupStep, 'path'>): string => resolveLinks(path);

export function connection(home: Home, profiles: Profile[], port: number): SetupStep[] {
  const steps = profiles.flatMap((profile) => [
    ...entryChanges(home, setupOf(profile).hookFile(profile.places), hookEntries(home, profile)),
    ...entryChanges(home, serverFilesOf(profile)[0], serverEntries(home, profile, port)),
    ...skillChanges(home, profile, port),
  ]);
  return uniqueBy(steps, realFileOf);
}

/** Takes our entries out of these profiles, but for the files that they share with those that are `kept`. */
export function disconnection(home: Home, profiles: Profile[], kept: Profile[] = []): SetupStep[] {
  const keptFiles = kept.flatMap(filesOf).map(resolveLinks);
  const steps = profiles.flatMap((profile) => [
    ...entryChanges(home, setupOf(profile).hookFile(profile.places), []),
    ...serverFilesOf(profile).flatMap((file) => entryChanges(home, file, [])),
    ...skillRemoval(profile),
  ]);
  return uniqueBy(steps, realFileOf).filter((step) => !keptFiles.includes(realFileOf(step)));
}

/** Our hooks that the agent skips for want of the user's trust, by how they stand. */
export function distrustedIn(profile: Profile): Map<HookStanding, FoundHook[]> {
  const { trust, hookFile } = setupOf(profile);
  if (!trust) return new Map();
  const { folder } = profile.places.agent;
  const file = hookFile(profile.places);
  const paths = [file.path, join(resolveLinks(folder), file.path.slice(folder.length))];
  const content = valueOf(trust.file(profile.places));
  const standings = groupBy(contentOf(file).commands, (hook) => trust.standingOf(hook, paths, content));
  standings.delete('trusted');
  return standings;
}
