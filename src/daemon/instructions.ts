import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { InstructionFile } from '../agents/agent.ts';
import { DEFAULT_AGENT } from '../agents/index.ts';
import { unlessThrown } from '../core/errors.ts';
import { peekText, statOf } from '../home/files.ts';
import type { Home } from '../home/paths.ts';

function markdownUnder(folder: string, depth = 3): string[] {
  if (depth === 0 || !statOf(folder)?.isDirectory()) return [];
  const names = unlessThrown(() => readdirSync(folder).sort()) ?? [];
  const paths = names.map((name) => join(folder, name));
  return paths.flatMap((path) => (path.endsWith('.md') ? path : markdownUnder(path, depth - 1)));
}

/** The instruction files of a session launched in `folder`, with their imports. `mainFolder` is the project's own. */
export const instructionFiles = (home: Home, folder: string, mainFolder = folder): InstructionFile[] =>
  DEFAULT_AGENT.instructions.filesFor(home, folder, mainFolder, { textOf: peekText, markdownUnder });
