import { createHome } from '../../home/paths.ts';
import { installPlan } from '../../setup/install.ts';
import type { Installation } from '../../setup/installation.ts';
import type { Invocation } from '../command.ts';
import { print, wrap } from '../terminal.ts';
import { makeChanges, showChanges } from '../views/changes.ts';

function howItRuns({ service }: Installation): string {
  if (service === null) return 'The hooks say nothing until you run `saidonce serve` or `saidonce start`.';
  if (service !== 'detached') return `The daemon is running, and ${service.manager} starts it at every login.`;
  return 'There is no service manager here, so the daemon runs detached. After a reboot or a crash, run `saidonce start`.';
}

export async function run({ home, options }: Invocation<{ service: boolean; dryRun?: boolean }>): Promise<void> {
  const { installation, changes } = await installPlan(home, { hasService: options.service });
  if (options.dryRun) return showChanges(changes);
  createHome(home);
  await makeChanges(changes);
  print(
    changes.length > 0
      ? '\nsaidonce is installed, for every new Claude Code session.'
      : 'saidonce is already installed.',
    wrap('', howItRuns(installation)),
    '`saidonce doctor` checks all of this, and `saidonce uninstall` takes it back.',
  );
}
