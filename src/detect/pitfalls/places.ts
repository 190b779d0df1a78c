import { isOnWindows, pathWithin, resolvePath } from '../../core/paths.ts';
import type { ToolUse } from '../../core/session.ts';
import { commandsOf, type NamedCommand } from '../../shell/commands.ts';
import type { Attempt } from './attempt.ts';

const CHANGES_FOLDER = /^(?:cd|pushd|Set-Location|Push-Location)$/i;
const UNTIDY = /\/\.{0,2}(?:\/|$)/;
const HOME = /^(?:[A-Z]:)?\/(?:Users|home)\/[^/]+\//;
const FLEETING = /\/(?:te?mp|var\/folders|dev|proc|\.claude\/projects)(?:\/|$)|worktree|[\da-f]{8}/i;
const NESTED_WORKTREE = /^(?:\.claude\/worktrees|\.worktrees)\/[^/]+(?:\/|$)/;

export const changesFolder = ({ program }: NamedCommand): boolean => CHANGES_FOLDER.test(program);

/** On Windows one folder has three spellings: `C:\x`, `C:/x` and Git Bash's `/c/x`. */
export function absolutePath(root: string, folder: string, path: string): string {
  if (path.startsWith('/') && root.startsWith('/') && !UNTIDY.test(path)) return path;
  if (!isOnWindows(root)) return resolvePath(folder, path);
  return resolvePath(folder, path.replaceAll('\\', '/').replace(/^\/([a-z])(?=\/|$)/i, '$1:'));
}

/** A path as the project knows it, the same in each of its worktrees. Undefined when it lies outside. */
export function projectPath(root: string, absolute: string): string | undefined {
  if (absolute === root) return '.';
  const within = absolute.startsWith(`${root}/`) ? absolute.slice(root.length + 1) : pathWithin(root, absolute);
  return within === undefined ? undefined : within.replace(NESTED_WORKTREE, '') || '.';
}

export const withTilde = (path: string): string => path.replace(/^\$\{?HOME\}?\//, '~/');

export const fromHome = (absolute: string): string => absolute.replace(HOME, '~/');

/** A project path, or one outside the project that will still mean something in another session. */
export function lastingPath(root: string, absolute: string): string | undefined {
  const within = projectPath(root, absolute);
  return within ?? (FLEETING.test(absolute) ? undefined : fromHome(absolute));
}

/** The folder that one command of a call ran in, after the `cd`s before it. */
export function folderOf(call: ToolUse, root: string, command?: NamedCommand): string {
  let folder = absolutePath(root, root, call.cwd ?? root);
  let outside = folder;
  for (const earlier of command ? commandsOf(call) : []) {
    // A subshell's `cd` ends with it.
    if (!earlier.nested) folder = outside;
    if (earlier === command) break;
    // As typed, because a shell parser takes PowerShell's backslashes for escapes.
    const target = changesFolder(earlier) ? earlier.words.at(-1)?.replace(/^["']|["']$/g, '') : undefined;
    if (target && earlier.args.length > 0) folder = absolutePath(root, folder, target);
    if (!earlier.nested) outside = folder;
  }
  return folder;
}

/** The same, as the project knows it. */
export function placeOf(call: ToolUse, root: string, command?: NamedCommand): string | undefined {
  return projectPath(root, folderOf(call, root, command));
}

/** Every folder above a project path, nearest first, without the root. */
export function foldersAbove(path: string): string[] {
  const steps = path.split('/');
  return steps
    .slice(1)
    .map((_, index) => steps.slice(0, -1 - index).join('/'))
    .filter(Boolean);
}

/** Their operands need not exist. What `find` is given is a name to look for. */
const NAMES_ONLY = /^(?:echo|printf|test|\[|rm|find|gh .*|git (?!add).*|ssh|docker.*|kubectl.*)$/;

/** The paths that an attempt was given, which exist if it worked. */
export function pathsUsedBy({ call, command }: Attempt, root: string): string[] {
  // A search for names finds nothing, and reports no error, in a folder that is not there.
  if (call.tool === 'Glob' || NAMES_ONLY.test(command?.name ?? '')) return [];
  const typed = command
    ? [command.words[0] ?? '', ...command.args]
        .map(withTilde)
        .filter((word) => /^[\w./@~][\w./:@-]*$/.test(word) && /[./]/.test(word))
    : [call.input.path ?? []].flat();
  if (typed.length === 0) return [];
  const folder = folderOf(call, root, command);
  return typed.flatMap((path) => lastingPath(root, absolutePath(root, folder, path)) ?? []);
}

/** The folder in which a git command looked for its repository. */
export function repositoryOf({ call, command, args }: Attempt, root: string): string | undefined {
  const folder = folderOf(call, root, command);
  const path = lastingPath(root, args[0] === '-C' ? absolutePath(root, folder, args[1] ?? '') : folder);
  return path?.includes('$') ? undefined : path;
}
