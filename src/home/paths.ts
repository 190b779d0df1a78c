import { chmodSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { LAYOUTS, type Places } from '../agents/layout.ts';
import { type AgentName, byAgent } from '../core/agents.ts';
import { messageOf, Problem } from '../core/errors.ts';
import { expandHome } from '../core/paths.ts';

const DEFAULT_PORT = 7439;

/** Everything that we keep is named here, which is how `uninstall --purge` knows it from the user's own files. */
export interface Home extends Places {
  /** Each agent's usual folder: the one that its variable names, or its default. `profilesOf` lists them all. */
  agents: Record<AgentName, Places>;
  /** Ours: nothing outside it is written without being asked for. */
  folder: string;
  database: string;
  settings: string;
  /** The last good settings, for when their file has been cut to nothing. */
  settingsCopy: string;
  lock: string;
  log: string;
  token: string;
  /** Where a running daemon says how to reach it. */
  address: string;
  socket: string;
  /** Gives the hooks' curl the address and token, which keeps both out of transcripts. */
  curlConfig: string;
  /** That guards are off, or why the service gave up: a reply that a session's first hook prints and removes if no daemon answers. */
  haltNotice: string;
  /** The launcher, and the record of what `install` chose. */
  service: string;
  /** The client's files as they were before `install`. */
  backups: string;
  /** The API key, kept in a file because a login service has no shell's environment. */
  modelKey: string;
  /** Where `claude -p` runs. */
  modelScratch: string;
  generated: string;
  /** What `apply` wrote, so that it can be taken back. */
  applied: string;
  /** Leads the browser to its one-time link. */
  signInPage: string;
}

/** `moved` is the value of the agent's variable. */
export function placesOf(agent: AgentName, user: string, moved?: string): Places {
  const layout = LAYOUTS[agent];
  const folder = resolve(expandHome(moved || `~/${layout.folder}`, user));
  return { user, agent: { folder, isMoved: Boolean(moved) }, projects: join(folder, layout.transcripts) };
}

export function homeFrom(env: NodeJS.ProcessEnv): Home {
  const user = env.HOME || homedir();
  const folder = resolve(expandHome(env.SAIDONCE_HOME || '~/.saidonce', user));
  const agents = byAgent((agent) => placesOf(agent, user, env[LAYOUTS[agent].variable]));
  return {
    folder,
    database: join(folder, 'saidonce.db'),
    settings: join(folder, 'config.json'),
    settingsCopy: join(folder, 'config.json.last'),
    lock: join(folder, 'lock'),
    log: join(folder, 'daemon.log'),
    token: join(folder, 'token'),
    address: join(folder, 'daemon.json'),
    socket: join(folder, 'daemon.sock'),
    curlConfig: join(folder, 'hook.curlrc'),
    haltNotice: join(folder, 'halted.json'),
    service: join(folder, 'service'),
    backups: join(folder, 'backups'),
    modelKey: join(folder, 'model.key'),
    modelScratch: join(folder, 'scratch'),
    generated: join(folder, 'generated'),
    applied: join(folder, 'applied.json'),
    signInPage: join(folder, 'ui.html'),
    agents,
    ...agents.claude,
  };
}

export function portFrom({ SAIDONCE_PORT: port }: NodeJS.ProcessEnv): number {
  if (!port) return DEFAULT_PORT;
  if (/^\d+$/.test(port) && Number(port) <= 65_535) return Number(port);
  throw new Problem('bad_port', `SAIDONCE_PORT is "${port}", but must be a number from 0 to 65535.`, 400);
}

export function createHome({ folder }: Home): void {
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    chmodSync(folder, 0o700);
  } catch (error) {
    throw new Problem(
      'bad_home',
      `Cannot use ${folder} (${messageOf(error)}). Set SAIDONCE_HOME to a folder of your own.`,
    );
  }
}
