import { isDeepStrictEqual } from 'node:util';
import { Problem } from '../core/errors.ts';
import { BUILD } from '../home/package.ts';
import type { Home } from '../home/paths.ts';
import { changeSettings, readSettings } from '../home/settings.ts';
import { fileChange, type SetupStep } from './change.ts';
import { connection, disconnection } from './connection.ts';
import { type FoundDaemon, findDaemon, startDaemon, stopDaemon } from './control.ts';
import { type Installation, installationOf, managedService, readInstallation, servicePaths } from './installation.ts';
import { launcherChanges } from './launcher.ts';
import { isReachable, managerOf, nativeService } from './managers.ts';
import { freePortNear, wantedPort } from './port.ts';
import { everConnected, type Served, servedFrom } from './profiles.ts';
import { runProgram } from './shell.ts';
import { serviceInPlace, serviceRemoval } from './uninstall.ts';

export function refuseWindows(): void {
  if (process.platform !== 'win32') return;
  throw new Problem(
    'unsupported_platform',
    'The hooks and the service do not run on native Windows yet, so nothing was changed. They do inside WSL.',
  );
}

export const hasCurl = (): boolean => runProgram(['curl', '--version']).ok;

/** Whether a daemon that is running may be left as it is. */
export const isCurrent = ({ isHung, build }: FoundDaemon): boolean => !isHung && build === BUILD;

function chooseService(home: Home): Installation['service'] {
  // One that is in place stays, even when this shell cannot reach its manager.
  const native = nativeService(home);
  return serviceInPlace(home) ?? (isReachable(native) ? native : 'detached');
}

const listing = ({ home, unlisted }: Served): SetupStep[] =>
  Object.entries(unlisted).map(([setting, folders]) => ({
    summary: `Set ${setting} to ${folders.join(', ')} in`,
    path: home.settings,
    make: () => changeSettings(home, { [setting]: folders }),
  }));

function serviceChanges(home: Home, installation: Installation, daemon?: FoundDaemon): SetupStep[] {
  const service = managedService(installation);
  const changes = launcherChanges(home, installation);
  if (service) {
    const manager = managerOf(service);
    const writing = fileChange(`Write the ${service.manager} service`, service.definition, manager.definitionFor(home));
    changes.push(...writing);
    if (writing.length > 0 || !manager.isEnabled())
      changes.push({ summary: 'Have it start at login', make: () => manager.enable() });
  }
  if (changes.length === 0 && daemon && isCurrent(daemon) && daemon.port === installation.port) return [];

  async function make(): Promise<void> {
    await stopDaemon(home, service);
    await startDaemon(home, service);
  }
  return [...changes, { summary: `${daemon ? 'Restart' : 'Start'} the daemon on port ${installation.port}`, make }];
}

export async function installPlan(
  home: Home,
  { hasService }: { hasService: boolean },
): Promise<{ installation: Installation; served: Served; changes: SetupStep[] }> {
  refuseWindows();
  if (!hasCurl()) throw new Problem('no_curl', 'The hooks need curl, which is not on the PATH. Install it first.');
  const served = servedFrom(home, readSettings(home));
  const { profiles } = served;
  if (profiles.length === 0)
    throw new Problem('no_agent', `No agent on this machine is turned on: see "agents" in ${home.settings}.`);
  const daemon = await findDaemon(home);
  const service = hasService ? chooseService(home) : null;
  // A daemon that the user runs is not ours to move to another port.
  const port = daemon && !hasService ? daemon.port : await freePortNear(wantedPort(home), daemon?.port);
  const installation = installationOf(served.home, service, port, profiles);
  const record = isDeepStrictEqual(installation, readInstallation(home))
    ? []
    : fileChange('Record the installation', servicePaths(home).record, `${JSON.stringify(installation, null, 2)}\n`);
  const unwanted = hasService ? undefined : serviceInPlace(home);
  const changes = [
    // The client rewrites its files while it runs, so they come first, while they are still as we read them.
    ...disconnection(home, everConnected(home), profiles),
    ...connection(home, profiles, port),
    ...listing(served),
    ...record,
    ...(hasService ? serviceChanges(home, installation, daemon) : []),
    ...(unwanted ? serviceRemoval(home, unwanted) : []),
  ];
  return { installation, served, changes };
}
