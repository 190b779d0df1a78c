import { basename } from 'node:path';
import { LAYOUTS } from '../../agents/layout.ts';
import { AGENT_NAMES, titleOf } from '../../core/agents.ts';
import type { DaemonStatus } from '../../core/api/daemon.ts';
import { statOf } from '../../home/files.ts';
import { type Profile, profilesOf } from '../../home/profiles.ts';
import type { Runtime } from '../runtime.ts';

const isThere = ({ places }: Profile): boolean => statOf(places.agent.folder)?.isDirectory() === true;

export function agentStatusOf({ home, store, settings }: Runtime): DaemonStatus['agents'] {
  const profiles = profilesOf(home, settings());
  const sessions = store.sessions.countsByAgent();
  return AGENT_NAMES.map((name) => {
    const own = profiles.filter(({ agent }) => agent === name);
    const present = own.filter(isThere);
    return {
      name,
      isPresent: present.length > 0,
      folders: (present.length > 0 ? present : own.slice(0, 1)).map(({ places }) => places.projects),
      sessions: sessions.get(name) ?? 0,
    };
  });
}

/** What is wrong with the folders that the settings list. */
export function profileFaults({ home, settings }: Runtime): string[] {
  return profilesOf(home, settings()).flatMap((profile) => {
    const { agent, places, isListed } = profile;
    const { folder } = places.agent;
    const { transcripts, variable } = LAYOUTS[agent];
    const listed = `The setting agents.${agent}.folders lists ${folder}`;
    if (!isListed || statOf(places.projects)) return [];
    if (!isThere(profile)) return `${listed}, and there is no such folder.`;
    // A new profile has no transcripts yet, so only a sure mistake is named.
    return basename(folder) === transcripts
      ? `${listed}. It needs the folder above that, which ${titleOf(agent)} is given as ${variable}.`
      : [];
  });
}
