import { titleOf } from '../../core/agents.ts';
import { unique } from '../../core/collections.ts';
import { createHome } from '../../home/paths.ts';
import { noteUpgrade } from '../../home/upgrade-notice.ts';
import { checkHooks, checkTrust } from '../../setup/doctor/client.ts';
import { installPlan } from '../../setup/install.ts';
import type { Installation } from '../../setup/installation.ts';
import type { Served } from '../../setup/profiles.ts';
import type { Invocation } from '../command.ts';
import { print, wrap, yellow } from '../terminal.ts';
import { makeChanges, showChanges } from '../views/changes.ts';

function howItRuns({ service }: Installation): string {
  if (service === null) return 'The hooks say nothing until you run `saidonce serve` or `saidonce start`.';
  if (service !== 'detached') return `The daemon is running, and ${service.manager} starts it at every login.`;
  return 'There is no service manager here, so the daemon runs detached. After a reboot or a crash, run `saidonce start`.';
}

/** What only the user can do for the hooks to run. */
function leftToDo({ home, profiles, missing }: Served): string[] {
  const checks = profiles.flatMap((profile) => [checkHooks(home, profile), checkTrust(profile)]);
  return [
    ...missing.map(
      ({ places }) => `${places.agent.folder} is in your settings but does not exist, so it was left out.`,
    ),
    ...checks.flatMap((check) => (check?.status === 'failed' ? `${check.detail} ${check.remedy}` : [])),
  ].map((line) => wrap(`${yellow('!')} `, line));
}

export async function run({ home, options }: Invocation<{ service: boolean; dryRun?: boolean }>): Promise<void> {
  const { installation, served, changes } = await installPlan(home, { hasService: options.service });
  if (options.dryRun) return showChanges(changes);
  createHome(home);
  noteUpgrade(home);
  await makeChanges(changes);
  const agents = unique(served.profiles.map(({ agent }) => titleOf(agent))).join(' and ');
  print(
    changes.length > 0 ? `\nsaidonce is installed, for every new ${agents} session.` : 'saidonce is already installed.',
    wrap('', howItRuns(installation)),
    '`saidonce doctor` checks all of this, and `saidonce uninstall` takes it back.',
    ...leftToDo(served),
  );
}
