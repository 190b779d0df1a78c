import { readdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { InstructionFile } from '../agents/agent.ts';
import { agentNamed } from '../agents/index.ts';
import { uniqueBy } from '../core/collections.ts';
import { unlessThrown } from '../core/errors.ts';
import { peekText, statOf } from '../home/files.ts';
import { type Profile, profilesOf } from '../home/profiles.ts';
import type { Runtime } from './runtime.ts';

function markdownUnder(folder: string, depth = 3): string[] {
  if (depth === 0 || !statOf(folder)?.isDirectory()) return [];
  const names = unlessThrown(() => readdirSync(folder).sort()) ?? [];
  const paths = names.map((name) => join(folder, name));
  return paths.flatMap((path) => (path.endsWith('.md') ? path : markdownUnder(path, depth - 1)));
}

/** The instruction files of a session launched in `folder`, with their imports. `mainFolder` is the project's own. */
export const instructionFiles = ({ agent, places }: Profile, folder: string, mainFolder = folder): InstructionFile[] =>
  agentNamed(agent).instructions.filesFor(places, folder, mainFolder, { textOf: peekText, markdownUnder });

/** Those that any profile knows of. */
export function allInstructionFiles(
  { home, settings }: Pick<Runtime, 'home' | 'settings'>,
  folder: string,
): InstructionFile[] {
  const files = profilesOf(home, settings()).flatMap((profile) => instructionFiles(profile, folder));
  // One agent's file is often a link to another's.
  return uniqueBy(files, ({ path }) => unlessThrown(() => realpathSync(path)) ?? path);
}
