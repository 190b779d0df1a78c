import { LAYOUT } from '../../agents/layout.ts';
import type { ToolUse } from '../../core/session.ts';
import { commandsOf, type NamedCommand } from '../../shell/commands.ts';
import {
  absolutePath,
  foldersAlong,
  projectPath,
  repositoryFolder,
  type WorkingFolder,
  withTilde,
} from '../../shell/folders.ts';
import { toolNamed } from '../../shell/tools.ts';
import type { Attempt } from './attempt.ts';

const HOME = /^(?:[A-Z]:)?\/(?:Users|home)\/[^/]+\//;
const FLEETING = /\/(?:te?mp|var\/folders|dev|proc)(?:\/|$)|worktree|[\da-f]{8}/i;

/** A project path, or one outside the project that will still mean something in another session. */
export function lastingPath(root: string, absolute: string | undefined): string | undefined {
  if (absolute === undefined) return undefined;
  const isFleeting = FLEETING.test(absolute) || `${absolute}/`.includes(`/${LAYOUT.folder}/${LAYOUT.transcripts}/`);
  return projectPath(root, absolute) ?? (isFleeting ? undefined : absolute.replace(HOME, '~/'));
}

/** The folder that one command of a call ran in, or that the call began in. */
export function folderOf(call: ToolUse, root: string, command?: NamedCommand): WorkingFolder {
  const start = call.cwd ?? root;
  const commands = commandsOf(call);
  return command ? foldersAlong(commands, start, root)[commands.indexOf(command)] : absolutePath(root, root, start);
}

/** The same, as the project knows it. */
export const placeOf = (call: ToolUse, root: string, command?: NamedCommand): string | undefined =>
  projectPath(root, folderOf(call, root, command));

/** Every folder above a project path, nearest first, without the root. */
export function foldersAbove(path: string): string[] {
  const steps = path.split('/');
  return steps
    .slice(1)
    .map((_, index) => steps.slice(0, -1 - index).join('/'))
    .filter(Boolean);
}

/** Their operands need not exist. What `find` is given is a name to look for. */
const NAMES_ONLY = /^(?:echo|printf|test|\[|rm|find|gh .*|git (?!add).*)$/;

/** The paths that an attempt was given, which exist if it worked. */
export function pathsUsedBy({ call, command }: Attempt, root: string): string[] {
  // A search for names finds nothing, and reports no error, in a folder that is not there.
  if (call.action === 'find' || NAMES_ONLY.test(command?.name ?? '') || toolNamed(command?.program ?? '').remote)
    return [];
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
export function repositoryOf({ call, command }: Attempt, root: string): string | undefined {
  const folder = folderOf(call, root, command);
  return lastingPath(root, command ? repositoryFolder(command, folder, root) : folder);
}
