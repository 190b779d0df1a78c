import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Problem } from '../core/errors.ts';
import { hashOf } from '../core/hash.ts';
import { inPackage } from '../home/package.ts';
import { type Home, homeFrom } from '../home/paths.ts';
import { type Service, servicePaths } from './installation.ts';
import { within } from './patience.ts';
import { runProgram } from './shell.ts';

const STOP_SECONDS = 20;

/** Stopping and disabling never fail: a manager that is out of reach must not keep anyone from uninstalling. */
export interface Manager {
  /** The text of the unit or property list. */
  definitionFor(home: Home): string;
  isEnabled(): boolean;
  /** Has it start at login. */
  enable(): void;
  disable(): void;
  start(): void;
  stop(): void | Promise<void>;
}

function must(command: string[]): void {
  const { ok, complaint } = runProgram(command);
  if (!ok) throw new Problem('service_manager_failed', `\`${command.join(' ')}\` failed: ${complaint}`);
}

const filled = (template: string, values: Record<string, string>): string =>
  readFileSync(inPackage(template), 'utf8').replace(/\{\{(\w+)\}\}/g, (_, name: string) => values[name] ?? '');

const systemctl = (...args: string[]): string[] => ['systemctl', '--user', ...args];

function systemd(definition: string): Manager {
  const unit = basename(definition);
  // A unit reads JSON's escapes, and expands % and $ unless they are doubled.
  const word = (text: string): string => JSON.stringify(text).replace(/[%$]/g, '$&$&');
  return {
    definitionFor: (home) => filled('systemd/saidonce.service', { LAUNCHER: word(servicePaths(home).launcher) }),
    isEnabled: () => runProgram(systemctl('is-enabled', unit)).ok,
    enable() {
      must(systemctl('daemon-reload'));
      // By its path, as the manager may not have been given this shell's XDG_CONFIG_HOME.
      must(systemctl('enable', definition));
    },
    disable: () => void runProgram(systemctl('disable', unit)),
    start() {
      runProgram(systemctl('reset-failed', unit));
      must(systemctl('start', unit));
    },
    stop: () => void runProgram(systemctl('stop', unit)),
  };
}

const loginDomain = (): string => `gui/${process.getuid?.()}`;

function launchd(definition: string): Manager {
  const label = basename(definition, '.plist');
  const target = `${loginDomain()}/${label}`;
  const xml = (text: string): string => text.replace(/[&<>\r]/g, (sign) => `&#${sign.charCodeAt(0)};`);
  const isLoaded = (): boolean => runProgram(['launchctl', 'print', target]).ok;
  return {
    definitionFor: (home) =>
      filled('launchd/saidonce.plist', { LABEL: xml(label), LAUNCHER: xml(servicePaths(home).launcher) }),
    isEnabled() {
      const overrides = runProgram(['launchctl', 'print-disabled', loginDomain()]).output;
      return !['disabled', 'true'].some((state) => overrides.includes(`"${label}" => ${state}`));
    },
    enable: () => must(['launchctl', 'enable', target]),
    // Removing the file is enough, and `launchctl disable` would leave a record behind.
    disable: () => undefined,
    start: () =>
      must(['launchctl', ...(isLoaded() ? ['kickstart', target] : ['bootstrap', loginDomain(), definition])]),
    async stop() {
      // It returns before the job is gone, and until then the job cannot be loaded again.
      runProgram(['launchctl', 'bootout', target]);
      await within(STOP_SECONDS, () => !isLoaded());
    },
  };
}

export const managerOf = ({ manager, definition }: Service): Manager => ({ systemd, launchd })[manager](definition);

/** The service that this platform would have for this home. Another home than the default gets another name. */
export function nativeService(home: Home): Service {
  const isDefault = home.folder === homeFrom({ HOME: home.user }).folder;
  const name = isDefault ? 'saidonce' : `saidonce-${hashOf(home.folder).slice(0, 8)}`;
  if (process.platform === 'darwin')
    return { manager: 'launchd', definition: join(home.user, 'Library/LaunchAgents', `${name}.plist`) };
  const configs = process.env.XDG_CONFIG_HOME || join(home.user, '.config');
  return { manager: 'systemd', definition: join(configs, 'systemd/user', `${name}.service`) };
}

/** A container, or WSL, may have the program and no manager behind it. */
export const isReachable = ({ manager }: Service): boolean =>
  runProgram(manager === 'launchd' ? ['launchctl', 'print', loginDomain()] : systemctl('show-environment')).ok;
