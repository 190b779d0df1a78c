import { readdirSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { lineKindsOf, pathsEntryOf, plainTextIn, withoutFrontMatter } from '../core/markdown.ts';
import { pathWithin } from '../core/paths.ts';
import { remembering } from '../core/remembering.ts';
import { statOf } from '../home/files.ts';
import { expandHome, type Home } from '../home/paths.ts';
import { peekText } from '../home/peek.ts';
import { loadingIn } from './client-settings.ts';

/** A file of instructions for Claude Code. */
export interface InstructionFile {
  path: string;
  text: string;
  /** It is the user's own, and holds in every project. */
  isGlobal: boolean;
  /** What the agent has of it as a session starts: nothing, when the client loads it later or never. */
  loaded: string;
}

const MAX_FILES = 200;
const MAX_IMPORT_HOPS = 4;
const MEMORY_INDEX_LINES = 200;
const MEMORY_INDEX_CHARS = 25_000;
const MAX_CACHED = 100;

/** The client drops front matter, and a comment that begins a line. It passes on one in the middle of a line. */
export const visibleIn = remembering((whole): string => {
  const text = withoutFrontMatter(whole);
  const kinds = text.includes('<!--') ? lineKindsOf(text) : [];
  return text
    .split('\n')
    .map((line, index) => (kinds[index] === 'comment' ? line.replace(/.*-->|.*/, '') : line))
    .join('\n');
}, MAX_CACHED);

const importsIn = remembering((text): string[] => {
  const runs = text.includes('@') ? plainTextIn(visibleIn(text)) : [];
  return runs.flatMap((run) => run.match(/(?<=(?:^|\s)@)[\w~./-]*[\w-]/g) ?? []);
}, MAX_CACHED);

function headOfIndex(text: string): string {
  const lines = text.split('\n').slice(0, MEMORY_INDEX_LINES).join('\n');
  return lines.length <= MEMORY_INDEX_CHARS ? lines : lines.slice(0, lines.lastIndexOf('\n', MEMORY_INDEX_CHARS) + 1);
}

function markdownUnder(folder: string, depth = 3): string[] {
  if (depth === 0 || !statOf(folder)?.isDirectory()) return [];
  try {
    const paths = readdirSync(folder)
      .sort()
      .map((name) => join(folder, name));
    return paths.flatMap((path) => (path.endsWith('.md') ? path : markdownUnder(path, depth - 1)));
  } catch {
    return [];
  }
}

function foldersDownTo(folder: string): string[] {
  return dirname(folder) === folder ? [] : [...foldersDownTo(dirname(folder)), folder];
}

/** The instruction files of a session launched in `folder`, with their imports. `mainFolder` is the project's own. */
export function instructionFiles(home: Home, folder: string, mainFolder = folder): InstructionFile[] {
  const { excludes, approvesOutside, memoryFolder, loadsMemory } = loadingIn(home, folder, mainFolder);
  const found = new Map<string, InstructionFile>();
  /** Returns whether the client loads it. */
  function add(path: string, isGlobal: boolean, isReached = true, hops = 0): boolean {
    const known = found.get(path);
    if (known && (known.loaded || !isReached)) return false;
    const text = found.size < MAX_FILES ? peekText(path) : undefined;
    if (text === undefined) return false;
    const isAllowed = (): boolean =>
      hops === 0 || isGlobal || pathWithin(folder, path) !== undefined || approvesOutside();
    const isLoaded = isReached && hops <= MAX_IMPORT_HOPS && !excludes(path) && isAllowed();
    found.set(path, { path, text, isGlobal, loaded: isLoaded && !pathsEntryOf(text) ? visibleIn(text) : '' });
    if (hops <= MAX_IMPORT_HOPS)
      for (const target of importsIn(text))
        add(resolve(dirname(path), expandHome(target, home.user)), isGlobal, isLoaded, hops + 1);
    return isLoaded;
  }

  for (const path of [join(home.claude, 'CLAUDE.md'), ...markdownUnder(join(home.claude, 'rules'))]) add(path, true);
  const folders = isAbsolute(folder) ? foldersDownTo(folder) : [];
  const claudeFiles = folders.flatMap((each) =>
    ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'].map((name) => join(each, name)),
  );
  const hasClaudeFile = claudeFiles.filter((path) => !found.get(path)?.isGlobal && add(path, false)).length > 0;
  for (const each of folders) {
    add(join(each, 'AGENTS.md'), false, !hasClaudeFile);
    for (const path of markdownUnder(join(each, '.claude', 'rules'))) if (!found.has(path)) add(path, false);
  }

  for (const path of markdownUnder(memoryFolder, 1).slice(0, MAX_FILES)) {
    const whole = found.has(path) ? undefined : peekText(path);
    if (whole === undefined) continue;
    const isIndex = path === join(memoryFolder, 'MEMORY.md');
    const text = isIndex ? headOfIndex(whole) : whole;
    found.set(path, { path, text, isGlobal: false, loaded: isIndex && loadsMemory ? visibleIn(text) : '' });
  }
  return [...found.values()];
}
