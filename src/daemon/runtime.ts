import type { Settings } from '../core/settings.ts';
import type { Log } from '../home/log.ts';
import type { Home } from '../home/paths.ts';
import type { Store } from '../store/store.ts';
import type { Faults } from './faults.ts';
import type { Exclusions } from './projects/exclusion.ts';
import type { Projects } from './projects/registry.ts';
import type { TaskRunner } from './tasks/runner.ts';

/** What every feature works with. */
export interface Runtime {
  home: Home;
  store: Store;
  projects: Projects;
  tasks: TaskRunner;
  faults: Faults;
  log: Log;
  settings: () => Settings;
  /** The wall clock, in milliseconds. */
  now: () => number;
  /** When it began to run as a daemon. Undefined inside a command. */
  servingSince?: number;
}

export const isoNow = ({ now }: Pick<Runtime, 'now'>): string => new Date(now()).toISOString();

/** Sessions that have been still since before this time are complete. */
export const quietSince = (runtime: Runtime): number => runtime.now() - runtime.settings().quietMinutes * 60_000;

export const exclusionsOf = ({ settings, home }: Pick<Runtime, 'settings' | 'home'>): Exclusions => ({
  patterns: settings().exclude,
  userHome: home.user,
});
