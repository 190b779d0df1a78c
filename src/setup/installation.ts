import { join } from 'node:path';
import { LAYOUTS, type Places } from '../agents/layout.ts';
import type { AgentName } from '../core/agents.ts';
import { unlessThrown } from '../core/errors.ts';
import { readText } from '../home/files.ts';
import { type Home, homeFrom } from '../home/paths.ts';
import type { Profile } from '../home/profiles.ts';

export interface Service {
  manager: 'systemd' | 'launchd';
  /** The path of the unit or property list. */
  definition: string;
}

/** What `install` chose. Later commands follow it, whatever their own shell's variables are. */
export interface Installation {
  /** `detached` where there is no service manager, and null under `--no-service`. */
  service: Service | 'detached' | null;
  /** The MCP entry names it, so the daemon has to keep it. */
  port: number;
  /** Each agent's folder, if its variable had moved it. Released records have only the first, under this name. */
  claudeConfigDir: string | null;
  codexHome?: string | null;
  /** Those that were connected, so that one which leaves the settings is still found. */
  profiles?: { agent: AgentName; movedTo: string | null }[];
}

/** All that `install` keeps in our home, backups apart. */
export function servicePaths({ service }: Home): Record<'record' | 'launcher' | 'copy' | 'output' | 'starts', string> {
  return {
    record: join(service, 'installation.json'),
    launcher: join(service, 'saidonce.sh'),
    copy: join(service, 'app'),
    output: join(service, 'output.log'),
    starts: join(service, 'starts'),
  };
}

export function readInstallation(home: Home): Installation | undefined {
  const installation = unlessThrown((): Installation => JSON.parse(readText(servicePaths(home).record) ?? ''));
  return Number.isInteger(installation?.port) ? installation : undefined;
}

export const managedService = (installation?: Installation): Service | undefined =>
  installation?.service === 'detached' ? undefined : (installation?.service ?? undefined);

/** The command that brings it up to date, and leaves its choice of a service as it is. */
export const installCommand = (installation?: Installation): string =>
  installation?.service === null ? 'saidonce install --no-service' : 'saidonce install';

const movedFolder = ({ agent }: Places): string | null => (agent.isMoved ? agent.folder : null);

export const installationOf = (
  { agents }: Home,
  service: Installation['service'],
  port: number,
  profiles: Profile[] = [],
): Installation => ({
  service,
  port,
  claudeConfigDir: movedFolder(agents.claude),
  codexHome: movedFolder(agents.codex),
  profiles: profiles.map(({ agent, places }) => ({ agent, movedTo: movedFolder(places) })),
});

/** Our home, beside the agents' folders that it was installed for. */
export const homeAsInstalled = (home: Home, { claudeConfigDir, codexHome }: Installation): Home =>
  homeFrom({
    HOME: home.user,
    SAIDONCE_HOME: home.folder,
    [LAYOUTS.claude.variable]: claudeConfigDir ?? undefined,
    [LAYOUTS.codex.variable]: codexHome ?? undefined,
  });
