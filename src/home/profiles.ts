import { realpathSync } from 'node:fs';
import type { Places } from '../agents/layout.ts';
import { AGENT_NAMES, type AgentName } from '../core/agents.ts';
import { unlessThrown } from '../core/errors.ts';
import { pathWithin } from '../core/paths.ts';
import type { Settings } from '../core/settings.ts';
import { statOf } from './files.ts';
import { type Home, placesOf } from './paths.ts';

/** One folder of one agent, with its own settings, instructions and transcripts. */
export interface Profile {
  agent: AgentName;
  places: Places;
  /** The settings name it, so it ought to exist. The agent's usual folder is absent for those who do not use it. */
  isListed: boolean;
}

/** Of each agent that is on: its usual folder, and then those that the settings list. None need exist. */
export function profilesOf(home: Home, { agents }: Pick<Settings, 'agents'>): Profile[] {
  return AGENT_NAMES.filter((agent) => agents[agent].enabled).flatMap((agent) => {
    const listed = agents[agent].folders.map((folder) => {
      const [usual, moved] = [placesOf(agent, home.user), placesOf(agent, home.user, folder)];
      // Nobody sets the variable in order to reach the default folder.
      return { agent, places: moved.agent.folder === usual.agent.folder ? usual : moved, isListed: true };
    });
    const all = [{ agent, places: home.agents[agent], isListed: false }, ...listed];
    const folders = all.map(
      ({ places }) => unlessThrown(() => realpathSync(places.agent.folder)) ?? places.agent.folder,
    );
    return all.filter((_, index) => folders.indexOf(folders[index] ?? '') === index);
  });
}

/** As much as is known of where a session runs. `profile` is its agent's folder. */
export interface Whereabouts {
  agent?: AgentName;
  profile?: string;
  transcript?: string;
}

/** The profile that a session runs in; failing that, the first that exists. Undefined when its agent is off. */
export function profileOf(profiles: Profile[], { agent, profile, transcript }: Whereabouts): Profile | undefined {
  const own = profiles.filter((each) => each.agent === (agent ?? each.agent));
  const isNamed = ({ places }: Profile): boolean =>
    places.agent.folder === profile ||
    (transcript !== undefined && pathWithin(places.projects, transcript) !== undefined);
  return own.find(isNamed) ?? own.find(({ places }) => statOf(places.agent.folder)) ?? own[0];
}
