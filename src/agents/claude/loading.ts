import { createRequire } from 'node:module';
import { join } from 'node:path';
import type picomatch from 'picomatch';
import { z } from 'zod';
import { unlessThrown } from '../../core/errors.ts';
import { expandHome } from '../../core/paths.ts';
import type { Disk } from '../agent.ts';
import type { Places } from '../layout.ts';

/** Claude Code's state grows with every project that it has seen. */
const MAX_STATE_BYTES = 32 * 1024 * 1024;

const Settings = z.object({
  claudeMdExcludes: z.array(z.string().min(1)).catch([]),
  autoMemoryEnabled: z.boolean().optional().catch(undefined),
  autoMemoryDirectory: z.string().optional().catch(undefined),
  env: z.record(z.string(), z.unknown()).catch({}),
});
const State = z.object({
  projects: z.record(z.string(), z.object({ hasClaudeMdExternalIncludesApproved: z.boolean().catch(false) })),
});

/** Where Claude Code keeps the user's MCP servers, and what they approved in each project. */
export const statePath = ({ user, agent }: Places): string => join(agent.isMoved ? agent.folder : user, '.claude.json');

/** Early versions kept their state here, and every later one goes on doing so if the file exists. */
export const legacyStatePath = ({ agent }: Places): string => join(agent.folder, '.config.json');

/** What Claude Code's own settings say about the instructions that it loads. */
export interface Loading {
  excludes: (path: string) => boolean;
  /** Whether the user let the project's files import from outside it. */
  approvesOutside: () => boolean;
  memoryFolder: string;
  loadsMemory: boolean;
}

/** Claude Code ignores a broken file too. */
const parsedAs = <Shape>(shape: z.ZodType<Shape>, json?: string): Shape | undefined =>
  json ? unlessThrown(() => shape.parse(JSON.parse(json))) : undefined;

function matcherOf(globs: string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const match: typeof picomatch = createRequire(import.meta.url)('picomatch');
  const matches = match(globs, { dot: true });
  return (path) => matches(path);
}

/** For a session launched in `folder`. `mainFolder` is the project's own, whose memory its worktrees share. */
export function loadingIn(places: Places, folder: string, mainFolder: string, { textOf }: Disk): Loading {
  const ofProject = folder ? ['settings.json', 'settings.local.json'].map((name) => join(folder, '.claude', name)) : [];
  const layers = [join(places.agent.folder, 'settings.json'), ...ofProject].flatMap(
    (path) => parsedAs(Settings, textOf(path)) ?? [],
  );
  const setting = <Value>(read: (layer: z.infer<typeof Settings>) => Value): Value | undefined =>
    layers.map(read).findLast((value) => value !== undefined);
  const isSet = (variable: string): boolean => /^(?:1|true|yes|on)$/i.test(String(setting(({ env }) => env[variable])));

  const isAllOff = isSet('CLAUDE_CODE_DISABLE_CLAUDE_MDS');
  const isMemoryOff = isSet('CLAUDE_CODE_DISABLE_AUTO_MEMORY') || setting((layer) => layer.autoMemoryEnabled) === false;
  const movedMemory = setting((layer) => layer.autoMemoryDirectory);
  const state = (): string | undefined =>
    textOf(legacyStatePath(places), MAX_STATE_BYTES) ?? textOf(statePath(places), MAX_STATE_BYTES);
  let isApproved: boolean | undefined;
  return {
    excludes: isAllOff ? () => true : matcherOf(layers.flatMap((layer) => layer.claudeMdExcludes)),
    approvesOutside: () =>
      (isApproved ??= parsedAs(State, state())?.projects[folder]?.hasClaudeMdExternalIncludesApproved ?? false),
    memoryFolder: movedMemory
      ? expandHome(movedMemory, places.user)
      : join(places.projects, mainFolder.replace(/[^A-Za-z\d]/g, '-'), 'memory'),
    loadsMemory: !isAllOff && !isMemoryOff,
  };
}
