import { titleOf } from '../core/agents.ts';
import { unique } from '../core/collections.ts';
import type { Home } from '../home/paths.ts';
import type { Profile } from '../home/profiles.ts';
import { readSettings } from '../home/settings.ts';
import { contentOf } from './client-file.ts';
import { connection, setupOf } from './connection.ts';
import { homeAsInstalled, type Installation, installCommand } from './installation.ts';
import { servedFrom } from './profiles.ts';

/** Says so if `install` would rewrite what an earlier one gave to the agents. */
export function outdatedNotice(home: Home, installation: Installation): string | undefined {
  const isOutdated = (profile: Profile): boolean =>
    contentOf(setupOf(profile).hookFile(profile.places)).ours.length > 0 &&
    connection(home, [profile], installation.port).length > 0;
  const { profiles } = servedFrom(homeAsInstalled(home, installation), readSettings(home));
  const agents = unique(profiles.filter(isOutdated).map(({ agent }) => titleOf(agent)));
  if (agents.length === 0) return undefined;
  return `saidonce was upgraded, and its hooks or skill for ${agents.join(' and ')} are out of date. Run \`${installCommand(installation)}\`.`;
}
