import { dirname, isAbsolute, join, resolve } from 'node:path';
import { lineKindsOf, pathsEntryOf, plainTextIn, withoutFrontMatter } from '../../core/markdown.ts';
import { expandHome, pathWithin } from '../../core/paths.ts';
import { remembering } from '../../core/remembering.ts';
import type { Disk, InstructionFile, Instructions } from '../agent.ts';
import type { Places } from '../layout.ts';
import { layout } from './layout.ts';
import { loadingIn } from './loading.ts';

const MAX_FILES = 200;
const MAX_IMPORT_HOPS = 4;
const MEMORY_INDEX_LINES = 200;
const MEMORY_INDEX_CHARS = 25_000;
const MAX_CACHED = 100;

/** Claude Code drops front matter, and a comment that begins a line. It passes on one in the middle of a line. */
const visibleIn = remembering((whole): string => {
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

function foldersDownTo(folder: string): string[] {
  return dirname(folder) === folder ? [] : [...foldersDownTo(dirname(folder)), folder];
}

function filesFor(places: Places, folder: string, mainFolder: string, disk: Disk): InstructionFile[] {
  const { textOf, markdownUnder } = disk;
  const { excludes, approvesOutside, memoryFolder, loadsMemory } = loadingIn(places, folder, mainFolder, disk);
  const found = new Map<string, InstructionFile>();
  /** Returns whether Claude Code loads it. */
  function add(path: string, isGlobal: boolean, isReached = true, hops = 0): boolean {
    const known = found.get(path);
    if (known && (known.loaded || !isReached)) return false;
    const text = found.size < MAX_FILES ? textOf(path) : undefined;
    if (text === undefined) return false;
    const isAllowed = (): boolean =>
      hops === 0 || isGlobal || pathWithin(folder, path) !== undefined || approvesOutside();
    const isLoaded = isReached && hops <= MAX_IMPORT_HOPS && !excludes(path) && isAllowed();
    found.set(path, { path, text, isGlobal, loaded: isLoaded && !pathsEntryOf(text) ? visibleIn(text) : '' });
    if (hops <= MAX_IMPORT_HOPS)
      for (const target of importsIn(text))
        add(resolve(dirname(path), expandHome(target, places.user)), isGlobal, isLoaded, hops + 1);
    return isLoaded;
  }

  const own = places.agent.folder;
  for (const path of [join(own, 'CLAUDE.md'), ...markdownUnder(join(own, 'rules'))]) add(path, true);
  const folders = isAbsolute(folder) ? foldersDownTo(folder) : [];
  const claudeFiles = folders.flatMap((each) =>
    ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'].map((name) => join(each, name)),
  );
  const hasClaudeFile = claudeFiles.filter((path) => !found.get(path)?.isGlobal && add(path, false)).length > 0;
  for (const each of folders) {
    add(join(each, 'AGENTS.md'), false, !hasClaudeFile);
    for (const path of markdownUnder(join(each, layout.rules))) if (!found.has(path)) add(path, false);
  }

  for (const path of markdownUnder(memoryFolder, 1).slice(0, MAX_FILES)) {
    const whole = found.has(path) ? undefined : textOf(path);
    if (whole === undefined) continue;
    const isIndex = path === join(memoryFolder, 'MEMORY.md');
    const text = isIndex ? headOfIndex(whole) : whole;
    found.set(path, { path, text, isGlobal: false, loaded: isIndex && loadsMemory ? visibleIn(text) : '' });
  }
  return [...found.values()];
}

/** Claude Code loads AGENTS.md where it has no file of its own, or one that imports it. */
const teamFiles: Instructions['teamFiles'] = (_places, root, { textOf }) => {
  const textIn = (name: string): string | undefined => textOf(join(root, name));
  const own = [layout.instructions, ...layout.otherInstructions].filter((name) => textIn(name) !== undefined);
  const [first, ...rest] = own;
  const hasShared = textIn('AGENTS.md') !== undefined;
  if (!first) return hasShared ? ['AGENTS.md'] : [layout.instructions, 'AGENTS.md'];
  const imports = own.flatMap((name) =>
    importsIn(textIn(name) ?? '').map((path) => resolve(root, dirname(name), path)),
  );
  return hasShared && imports.includes(join(root, 'AGENTS.md')) ? ['AGENTS.md', ...own] : [first, ...rest];
};

/** Claude Code runs !`command` and ```! blocks in a skill, and fills in $ARGUMENTS, $0 and ${CLAUDE_…}. */
function withoutMacros(body: string): string {
  return body
    .replaceAll('!`', '! `')
    .replaceAll('```!', '``` !')
    .replace(/(?<!\\)\\*\$(?=ARGUMENTS|\d)/g, '\\$')
    .replace(/\$\{(?=CLAUDE_)/g, '$\\{');
}

export const instructions: Instructions = {
  filesFor,
  teamFiles,
  visibleIn,
  path: /(?:\b(?:CLAUDE(?:\.local)?|AGENTS)|[\\/]\.claude[\\/](?:rules|.{1,300}[\\/]memory)[\\/][\w.-]+)\.md$/,
  withoutMacros,
};
