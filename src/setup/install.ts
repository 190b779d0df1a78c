import { isDeepStrictEqual } from 'node:util';
import { Problem } from '../core/errors.ts';
import { VERSION } from '../home/package.ts';
import type { Home } from '../home/paths.ts';
import { fileChange, type SetupStep } from './change.ts';
import { contentOf, entryChanges } from './client-file.ts';
import { type FoundDaemon, findDaemon, startDaemon, stopDaemon } from './control.ts';
import { hookEntries, settingsFile } from './hooks.ts';
import {
  claudeConfigDirOf,
  type Installation,
  managedService,
  readInstallation,
  servicePaths,
} from './installation.ts';
import { launcherChanges } from './launcher.ts';
import { isReachable, managerOf, nativeService } from './managers.ts';
import { isOurServer, mcpEntry, stateFile } from './mcp.ts';
import { freePortNear, wantedPort } from './port.ts';
import { runProgram } from './shell.ts';
import { skillChanges, skillPaths } from './skill.ts';
import { disconnection, serviceInPlace, serviceRemoval } from './uninstall.ts';

export function refuseWindows(): void {
  if (process.platform !== 'win32') return;
  throw new Problem(
    'unsupported_platform',
    'The hooks and the service do not run on native Windows yet, so nothing was changed. They do inside WSL.',
  );
}

export const hasCurl = (): boolean => runProgram(['curl', '--version']).ok;

/** Whether a daemon that is running may be left as it is. */
export const isCurrent = ({ isHung, version }: FoundDaemon): boolean => !isHung && version === VERSION;

function chooseService(home: Home): Installation['service'] {
  // One that is in place stays, even when this shell cannot reach its manager.
  const native = nativeService(home);
  return serviceInPlace(home) ?? (isReachable(native) ? native : 'detached');
}

function connection(home: Home, installation: Installation): SetupStep[] {
  const [settings, state] = [settingsFile(home), stateFile(home, installation)];
  const earlier = readInstallation(home);
  const server = contentOf(state).mcpServers.saidonce;
  return [
    ...disconnection(home, earlier ? [earlier.claudeConfigDir] : [], [
      settings.path,
      state.path,
      ...Object.values(skillPaths(home)),
    ]),
    ...entryChanges(home, settings, hookEntries(home)),
    ...(server && !isOurServer(server) ? [] : entryChanges(home, state, [mcpEntry(home, installation.port)])),
    ...skillChanges(home, installation.port),
  ];
}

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
): Promise<{ installation: Installation; changes: SetupStep[] }> {
  refuseWindows();
  if (!hasCurl()) throw new Problem('no_curl', 'The hooks need curl, which is not on the PATH. Install it first.');
  const daemon = await findDaemon(home);
  const installation: Installation = {
    service: hasService ? chooseService(home) : null,
    // A daemon that the user runs is not ours to move to another port.
    port: daemon && !hasService ? daemon.port : await freePortNear(wantedPort(home), daemon?.port),
    claudeConfigDir: claudeConfigDirOf(home),
  };
  const record = isDeepStrictEqual(installation, readInstallation(home))
    ? []
    : fileChange('Record the installation', servicePaths(home).record, `${JSON.stringify(installation, null, 2)}\n`);
  const unwanted = hasService ? undefined : serviceInPlace(home);
  const changes = [
    // The client rewrites its files while it runs, so they come first, while they are still as we read them.
    ...connection(home, installation),
    ...record,
    ...(hasService ? serviceChanges(home, installation, daemon) : []),
    ...(unwanted ? serviceRemoval(home, unwanted) : []),
  ];
  return { installation, changes };
}
