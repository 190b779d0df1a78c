import { statOf } from '../../home/files.ts';
import { uninstallPlan } from '../../setup/uninstall.ts';
import { confirm, type Invocation } from '../command.ts';
import { print } from '../terminal.ts';
import { makeChanges, showChanges } from '../views/changes.ts';

export async function run(invocation: Invocation<{ purge?: boolean; dryRun?: boolean }>): Promise<void> {
  const { home, options } = invocation;
  const { purge: purges = false, dryRun } = options;
  if (dryRun) return showChanges(await uninstallPlan(home, { purges }));
  if (purges && !(await confirm(invocation, `Delete every lesson in ${home.folder} for good?`)))
    return print('Nothing was changed.');

  const changes = await uninstallPlan(home, { purges });
  await makeChanges(changes);
  print(changes.length > 0 ? '\nsaidonce is uninstalled.' : 'saidonce is not installed.');
  if (purges && statOf(home.folder)) print(`${home.folder} stays, because it holds files that are not saidonce's.`);
  else if (statOf(home.database)) print(`Your lessons stay in ${home.folder}; \`--purge\` deletes them.`);
}
