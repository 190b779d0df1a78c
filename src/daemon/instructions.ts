import { readdirSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { statOf } from '../home/files.ts';
import { expandHome, type Home } from '../home/paths.ts';
import { peekText } from '../home/peek.ts';

/** A file of instructions that Claude Code loads by itself. */
export interface InstructionFile {
  path: string;
  text: string;
  /** It is the user's own, and holds in every project. */
  isGlobal: boolean;
  /** It is loaded only once the agent touches certain files, or not at all while a CLAUDE.md stands in its way. */
  isConditional: boolean;
}

const MAX_FILES = 200;
const MAX_IMPORT_DEPTH = 5;
const MEMORY_INDEX_LINES = 200;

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

function importsOf(path: string, text: string, home: Home): string[] {
  const prose = text.replace(/^```[^]*?^```|`[^`\n]*`/gm, '');
  return [...prose.matchAll(/(?:^|\s)@([\w~./-]*[\w-])/g)].map(([, target = '']) =>
    resolve(dirname(path), expandHome(target, home.user)),
  );
}

function foldersDownTo(folder: string): string[] {
  return dirname(folder) === folder ? [] : [...foldersDownTo(dirname(folder)), folder];
}

/** The instruction files of a session launched in `folder`, with their imports. `mainFolder` is the project's own. */
export function instructionFiles(home: Home, folder: string, mainFolder = folder): InstructionFile[] {
  const found = new Map<string, InstructionFile>();
  function add(path: string, traits: Pick<InstructionFile, 'isGlobal' | 'isConditional'>, depth = 0): boolean {
    const text = found.has(path) || found.size >= MAX_FILES ? undefined : peekText(path);
    if (text === undefined) return found.has(path);
    const isForPaths = /^---\n(?:.*\n){0,20}?paths:/.test(text);
    found.set(path, { path, text, ...traits, isConditional: traits.isConditional || isForPaths });
    if (depth < MAX_IMPORT_DEPTH) for (const imported of importsOf(path, text, home)) add(imported, traits, depth + 1);
    return true;
  }

  for (const path of [join(home.claude, 'CLAUDE.md'), ...markdownUnder(join(home.claude, 'rules'))]) {
    add(path, { isGlobal: true, isConditional: false });
  }
  const always = { isGlobal: false, isConditional: false };
  const folders = isAbsolute(folder) ? foldersDownTo(folder) : [];
  const claudeFiles = folders.flatMap((each) =>
    ['CLAUDE.md', '.claude/CLAUDE.md', 'CLAUDE.local.md'].map((name) => join(each, name)),
  );
  const hasClaudeFile = claudeFiles.filter((path) => !found.has(path) && add(path, always)).length > 0;
  for (const each of folders) {
    add(join(each, 'AGENTS.md'), { ...always, isConditional: hasClaudeFile });
    for (const path of markdownUnder(join(each, '.claude', 'rules'))) add(path, always);
  }

  const memory = join(home.projects, mainFolder.replace(/[^A-Za-z\d]/g, '-'), 'memory');
  for (const path of markdownUnder(memory, 1))
    add(path, { ...always, isConditional: !path.endsWith('/MEMORY.md') }, MAX_IMPORT_DEPTH);
  const index = found.get(join(memory, 'MEMORY.md'));
  if (index) index.text = index.text.split('\n').slice(0, MEMORY_INDEX_LINES).join('\n');
  return [...found.values()];
}
