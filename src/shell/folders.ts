/** Where each command of a line runs, and what its paths are called in the project. */

import { isAbsolutePath, isOnWindows, pathWithin, resolvePath } from '../core/paths.ts';
import { afterOptions, type ShellCommand, type Subshell } from './parse.ts';
import { toolNamed } from './tools.ts';

/** Undefined for a folder that only the shell knew, as after `cd "$DIR"`. One under the home folder begins with `~`. */
export type WorkingFolder = string | undefined;

interface ShellState {
  folder: WorkingFolder;
  /** Where `cd -` leads. */
  previous?: WorkingFolder;
  /** Where `popd` leads. */
  pushed?: ShellState;
}

const MAX_PATH_CHARS = 1000;
const UNTIDY = /\/\.{0,2}(?:\/|$)/;
const PROJECT_TOP = /^\$(?:\(git rev-parse --show-toplevel(?: 2>\/dev\/null)?\)|\{?\w+_PROJECT_DIR\}?)/;
const FOLDER_OPTION = /^-(?:C|-(?:cwd|dir|directory|prefix))$/;
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))(?:\/|$)/;
/** Worktrees that a person or a tool keeps inside the checkout: `.worktrees/fix`, `.tool/worktrees/fix`. */
const INNER_WORKTREE = /^\.(?:(?!git\/)[\w-]+\/)?worktrees\/[^/]+(?:\/|$)/;

export const withTilde = (path: string): string => path.replace(/^\$\{?HOME\}?(?=\/|$)/, '~');

/** The absolute path that a word names. On Windows one folder has three spellings: `C:\x`, `C:/x` and Git Bash's `/c/x`. */
export function absolutePath(root: string, folder: WorkingFolder, word: string): string | undefined {
  const path = isOnWindows(root) ? word.replaceAll('\\', '/').replace(/^\/([a-z])(?=\/|$)/i, '$1:') : word;
  if (path.startsWith('/') && !UNTIDY.test(path)) return path;
  return folder === undefined && !isAbsolutePath(path) ? undefined : resolvePath(folder ?? '/', path);
}

/** The same for a word that the shell expands first. */
export function expandedPath(root: string, folder: WorkingFolder, word: string): string | undefined {
  const path = withTilde(word)
    .replace(/^\$(?:\{?PWD\}?|\(pwd\))(?=\/|$)/, '.')
    .replace(PROJECT_TOP, (top) => root || top);
  const isKnown = !/[$`]|^~[^/]/.test(path) && (folder?.length ?? 0) + path.length <= MAX_PATH_CHARS;
  return isKnown ? absolutePath(root, folder, path) : undefined;
}

export const changesFolder = ({ program }: ShellCommand): boolean => toolNamed(program).job === 'change folder';

function stateAfter(command: ShellCommand, state: ShellState, root: string): ShellState {
  const { program, args, words } = command;
  const { folder, previous, pushed } = state;
  if (/^pop/i.test(program)) return { folder: pushed?.folder, previous: folder, pushed: pushed?.pushed };
  // The parser takes the backslashes of a Windows path for escapes.
  const operands = isOnWindows(root) ? words.slice(1).map((word) => word.replace(/^["']|["']$/g, '')) : args;
  const target = operands.findLast((word) => !/^-./.test(word));
  const pushes = /^push/i.test(program);
  const rotates = pushes && (target ?? '+').startsWith('+');
  const next = target === '-' ? previous : expandedPath(root, folder, target ?? '~');
  return { folder: rotates ? undefined : next, previous: folder, pushed: pushes ? state : pushed };
}

/** The folder that the shell is in as each command starts. `root` is the top of the project. */
export function foldersAlong(commands: ShellCommand[], start: WorkingFolder, root = start ?? ''): WorkingFolder[] {
  const first: ShellState = { folder: start && absolutePath(root, root, start) };
  const states = new Map<Subshell | undefined, ShellState>();
  // A subshell begins where its parent is, and its own moves end with it.
  const stateOf = (shell?: Subshell): ShellState => states.get(shell) ?? (shell ? stateOf(shell.parent) : first);
  return commands.map((command) => {
    const state = stateOf(command.subshell);
    if (changesFolder(command)) states.set(command.subshell, stateAfter(command, state, root));
    return state.folder;
  });
}

/** The folder in which a command looks for its repository, when the shell is in `folder`. */
export function repositoryFolder(command: ShellCommand, folder: WorkingFolder, root: string): WorkingFolder {
  const { program, args } = command;
  if (program !== 'git') return folder;
  if (args.some((arg) => /^--(?:git-dir|work-tree)/.test(arg))) return undefined;
  // Each `-C` before the subcommand goes on from the one before it.
  const moves = args.slice(0, afterOptions(command, 0)).filter((_, at) => args[at - 1] === '-C');
  return moves.reduce<WorkingFolder>((from, move) => expandedPath(root, from, move), folder);
}

/** The folder in which any command does its work: `make -C dir` and `npm --prefix dir` name their own. */
export function workingFolderOf(command: ShellCommand, folder: WorkingFolder, root: string): WorkingFolder {
  const { program } = command;
  if (program === 'git') return repositoryFolder(command, folder, root);
  // What follows `--` is for the script that it runs.
  const args = command.args.slice(0, [...command.args, '--'].indexOf('--'));
  const option = toolNamed(program).options?.find(
    (each) => FOLDER_OPTION.test(each) && args.some((arg) => arg === each || arg.startsWith(`${each}=`)),
  );
  if (!option) return folder;
  const joined = args.find((arg) => arg.startsWith(`${option}=`))?.slice(option.length + 1);
  return expandedPath(root, folder, joined ?? args[args.indexOf(option) + 1] ?? '');
}

export const isTemporary = (path: string): boolean => TEMPORARY.test(path);

/** A path as the project knows it, the same in each of its worktrees. Undefined when it lies outside. */
export function projectPath(root: string, path: string | undefined): string | undefined {
  if (path === undefined) return undefined;
  const within =
    path.startsWith(`${root}/`) && !UNTIDY.test(path) ? path.slice(root.length + 1) : pathWithin(root, path);
  return within && (within.replace(INNER_WORKTREE, '') || '.');
}
