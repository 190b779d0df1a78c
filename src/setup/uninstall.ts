import { readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { statOf } from '../home/files.ts';
import type { Home } from '../home/paths.ts';
import { fileChange, type SetupStep } from './change.ts';
import { disconnection } from './connection.ts';
import { findDaemon, stopDaemon } from './control.ts';
import { managedService, readInstallation, type Service } from './installation.ts';
import { managerOf, nativeService } from './managers.ts';
import { everConnected } from './profiles.ts';

/** The login service that is in place. Its file gives it away even when our home has been deleted. */
export function serviceInPlace(home: Home): Service | undefined {
  const native = nativeService(home);
  return managedService(readInstallation(home)) ?? (statOf(native.definition) && native);
}

export function serviceRemoval(home: Home, service: Service): SetupStep[] {
  async function make(): Promise<void> {
    await stopDaemon(home, service);
    managerOf(service).disable();
  }
  return [
    { summary: `Stop the ${service.manager} service`, make },
    ...fileChange('Remove the service', service.definition, undefined),
  ];
}

function removal(summary: string, path: string, others: string[] = []): SetupStep[] {
  const make = (): void => {
    for (const each of [path, ...others]) rmSync(each, { recursive: true, force: true });
  };
  return statOf(path) ? [{ summary, path, make }] : [];
}

/** SAIDONCE_HOME may name a folder that holds other things, so only what has one of our names is deleted. */
function purge({ user: _user, agent: _agent, agents: _agents, projects: _projects, ...home }: Home): SetupStep[] {
  const names = Object.values(home)
    .filter((path) => dirname(path) === home.folder)
    .map((path) => basename(path));
  // Beside those lie the old log, and the database's journals, backups and damaged forerunners.
  const isKin = (path: string): boolean => path === `${home.log}.1` || path.startsWith(home.database);
  const isOurs = (name: string): boolean =>
    names.includes(name) || isKin(join(home.folder, name)) || /^damaged-\w{6}$/.test(name);

  function make(): void {
    for (const name of readdirSync(home.folder).filter(isOurs)) rmSync(join(home.folder, name), { recursive: true });
    if (readdirSync(home.folder).length === 0) rmdirSync(home.folder);
  }
  return statOf(home.folder) ? [{ summary: 'Delete the lessons, settings and backups', path: home.folder, make }] : [];
}

export async function uninstallPlan(home: Home, { purges }: { purges: boolean }): Promise<SetupStep[]> {
  const service = serviceInPlace(home);
  const daemon = service ? undefined : await findDaemon(home);
  return [
    ...disconnection(home, everConnected(home)),
    ...(service ? serviceRemoval(home, service) : []),
    ...(daemon ? [{ summary: `Stop the daemon (pid ${daemon.pid})`, make: () => stopDaemon(home) }] : []),
    ...removal("Remove the installation's own files", home.service, [home.haltNotice]),
    ...(purges ? purge(home) : []),
  ];
}
