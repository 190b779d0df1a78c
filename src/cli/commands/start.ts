import { createHome } from '../../home/paths.ts';
import { findDaemon, startDaemon, stopDaemon } from '../../setup/control.ts';
import { isCurrent, refuseWindows } from '../../setup/install.ts';
import { installationOf, managedService, readInstallation } from '../../setup/installation.ts';
import { launcherChanges } from '../../setup/launcher.ts';
import { wantedPort } from '../../setup/port.ts';
import type { Invocation } from '../command.ts';
import { print } from '../terminal.ts';

export async function run({ home }: Invocation): Promise<void> {
  refuseWindows();
  const running = await findDaemon(home);
  if (running && isCurrent(running)) return print(`The daemon is already running (pid ${running.pid}).`);

  const installation = readInstallation(home);
  const service = managedService(installation);
  if (running) await stopDaemon(home, service);
  createHome(home);
  // Written afresh, so that the service follows the Node and the saidonce that the user has now.
  const launch = installation ?? installationOf(home, null, wantedPort(home));
  for (const change of launcherChanges(home, launch)) await change.make();

  const { pid, port } = await startDaemon(home, service);
  const how = service ? `under ${service.manager}` : 'detached, until the next reboot';
  print(`The daemon is running ${how} (pid ${pid}, port ${port}).`);
  if (!installation) print('Your agent hears nothing from it until you run `saidonce install`.');
}
