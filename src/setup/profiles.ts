// Which profiles an installation serves.
import { AGENT_NAMES, type AgentName } from '../core/agents.ts';
import { uniqueBy } from '../core/collections.ts';
import { unlessThrown } from '../core/errors.ts';
import { expandHome } from '../core/paths.ts';
import type { Settings } from '../core/settings.ts';
import { resolveLinks } from '../daemon/files/disk.ts';
import { statOf } from '../home/files.ts';
import { type Home, placesOf } from '../home/paths.ts';
import { type Profile, profilesOf } from '../home/profiles.ts';
import { readSettings } from '../home/settings.ts';
import { serverFilesOf } from './connection.ts';
import { homeAsInstalled, readInstallation } from './installation.ts';

export interface Served {
  /** With each agent's usual folder as the daemon is to have it. */
  home: Home;
  profiles: Profile[];
  /** Folders that the settings list, and that are not there. */
  missing: Profile[];
  /** What the settings have yet to say for all of them to be read. */
  unlisted: Record<string, string[]>;
}

const usualIn = (home: Home, agent: AgentName): Profile => ({ agent, places: home.agents[agent], isListed: false });

/** Claude Code may have written its state before it has a folder. */
const exists = (profile: Profile): boolean =>
  statOf(profile.places.agent.folder)?.isDirectory() ?? statOf(serverFilesOf(profile)[0].path) !== undefined;

export const isAmong = (listed: string[], folder: string, { user }: Home): boolean =>
  listed.some((each) => resolveLinks(expandHome(each, user)) === resolveLinks(folder));

/** A shell that names another folder than the one that was installed adds a profile, unless that one is gone. */
export function servedFrom(shell: Home, settings: Settings): Served {
  const earlier = readInstallation(shell);
  const installed = earlier ? homeAsInstalled(shell, earlier) : shell;
  const agents = structuredClone(settings.agents);
  const usual = { ...shell.agents };
  const unlisted: Served['unlisted'] = {};
  const isPresent = (profile: Profile): boolean => {
    const { isMoved, folder } = shell.agents[profile.agent].agent;
    return exists(profile) || (isMoved && folder === profile.places.agent.folder);
  };

  for (const agent of AGENT_NAMES) {
    const [first, here] = [usualIn(installed, agent), usualIn(shell, agent)];
    const both = uniqueBy([first.places.agent.folder, here.places.agent.folder], resolveLinks);
    if (both.length === 1 || !exists(first)) continue;
    usual[agent] = first.places;
    const { enabled, folders } = agents[agent];
    const isListed = (folder: string): boolean => isAmong(folders, folder, shell);
    if (!enabled || !isPresent(here) || isListed(here.places.agent.folder)) continue;
    // Both, so that a daemon which is started from either shell reads the two.
    folders.push(...both.filter((folder) => !isListed(folder)));
    unlisted[`agents.${agent}.folders`] = folders;
  }

  const home = { ...shell, ...usual.claude, agents: usual };
  const all = profilesOf(home, { agents });
  const present = all.filter(isPresent);
  // On a new machine, `install` may run before Claude Code ever has.
  const profiles = present.length > 0 ? present : all.filter(({ agent, isListed }) => agent === 'claude' && !isListed);
  return { home, profiles, missing: all.filter((each) => each.isListed && !present.includes(each)), unlisted };
}

/** Every profile that may hold entries of ours, even one that is off or no longer listed. */
export function everConnected(shell: Home): Profile[] {
  const earlier = readInstallation(shell);
  const homes = earlier ? [homeAsInstalled(shell, earlier), shell] : [shell];
  const recorded = (earlier?.profiles ?? []).map(({ agent, movedTo }) => ({
    agent,
    places: placesOf(agent, shell.user, movedTo ?? undefined),
    isListed: false,
  }));
  // Broken settings must not keep anybody from uninstalling.
  const listed = unlessThrown(() => profilesOf(shell, readSettings(shell))) ?? [];
  return [...recorded, ...homes.flatMap((home) => AGENT_NAMES.map((agent) => usualIn(home, agent))), ...listed];
}
