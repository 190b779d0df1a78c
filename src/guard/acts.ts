import { resolvePath } from '../core/paths.ts';
import { once, type ToolUse } from '../core/session.ts';
import { argumentsOf } from '../shell/arguments.ts';
import type { NamedCommand } from '../shell/commands.ts';
import {
  changesFolder,
  expandedPath,
  foldersAlong,
  isTemporary,
  type WorkingFolder,
  workingFolderOf,
} from '../shell/folders.ts';
import { commandsRunBy, type RunCommand } from '../shell/prefixes.ts';
import { toolNamed } from '../shell/tools.ts';

/** One thing that a call does: it runs a command, reads files, changes them by hand, or several of these. */
export interface Act {
  command?: RunCommand;
  /** Absolute paths. */
  files: string[];
  /** The files whose content it shows, likewise. */
  reads: string[];
  /** Undefined after a `cd` to somewhere that only the shell knows. It may begin with `~`. */
  folder?: string;
  /** The branch that the same line switched to, or null when it switched to one that cannot be told. */
  switchedTo?: string | null;
  /** It is a git command, and its line has moved to a temporary folder for it. */
  isExperiment?: boolean;
}

const ASSIGNMENT = /(?:^|[\s;&(])(\w{1,64})=["']?(\$\([^()\n]{0,200}\)[^\s;&"']*|[^\s;&"']+)/g;
/** A folder that a command prints is mostly one that it made, unless that command only finds paths. */
const IS_MADE = /^\$(?:\((?!(?:dirname|find|git|ls|readlink|realpath) )|\{?TMPDIR\b)/;
const SCRATCH = '/tmp/scratch';

const isLiteral = (word: string): boolean => word !== '-' && !/^~|[$`]/.test(word);
/** Whose home folder it is, the trace does not say. */
const unlessInHome = (path: WorkingFolder): WorkingFolder => (path?.startsWith('~') ? undefined : path);

/** What a build or generator writes is not an edit, so only the shell's own ways of editing count. */
function filesEditedBy(command: NamedCommand): string[] {
  const { program, writes } = command;
  if (/^(?:echo|printf|cat|)$/.test(program)) return writes;
  if (!/^(?:g?sed|perl|tee)$/.test(program)) return [];
  const { flags, operands, values } = argumentsOf(command);
  if (program === 'tee') return operands;
  const isInPlace = flags.some((flag) => flag === '-i' || flag.startsWith('--in-place'));
  return isInPlace ? operands.filter(Boolean).slice(values.length > 0 ? 0 : 1) : [];
}

function filesReadBy(command: NamedCommand): string[] {
  const { shows } = toolNamed(command.program);
  if (!shows) return [];
  const { operands, values } = argumentsOf(command);
  if (shows === 'files') return operands;
  // Any earlier operand may be the pattern or a flag's value, as in `grep -A 3 .env .gitignore`.
  const [before = '', last = ''] = command.args.slice(-2);
  const isFile = operands.length + values.length > 1 && last === operands.at(-1) && !/^--\w[^=]*$/.test(before);
  return isFile && filesEditedBy(command).length === 0 ? [last] : [];
}

function branchAfter(command: NamedCommand, before: Act['switchedTo']): Act['switchedTo'] {
  if (/^(?:gh pr checkout|git (?:init|clone|worktree add)|gt (?:create|checkout|co))$/.test(command.name)) return null;
  if (!/^git (?:checkout|switch)$/.test(command.name) || command.args.includes('--')) return before;
  const { flags, operands } = argumentsOf(command);
  const [, name] = operands;
  if (name === '.') return before;
  return name && isLiteral(name) && !flags.includes('--detach') ? name : null;
}

/** A prefix that moves, as `uv --directory web run` does, moves what it passes on. */
const folderOf = (command: RunCommand, shell: WorkingFolder, root: string): WorkingFolder =>
  workingFolderOf(command, command.prefix ? folderOf(command.prefix, shell, root) : shell, root);

/** Fills in the variables that a line sets and then moves to. */
function withTargetsFilledIn(
  commands: RunCommand[],
  { input: { command: line = '' }, cwd = '' }: ToolUse,
): RunCommand[] {
  let values: Map<string | undefined, string | undefined> | undefined;
  function filledIn(word: string): string {
    values ??= new Map([...line.matchAll(ASSIGNMENT)].map(([, name, value]) => [name, value]));
    const path = word.replace(/^\$\{?(\w+)\}?/, (variable, name) => values?.get(name) ?? variable);
    return IS_MADE.test(path) && !expandedPath(cwd, cwd, path) ? SCRATCH : path;
  }
  return commands.map((command) =>
    changesFolder(command) ? { ...command, args: command.args.map(filledIn) } : command,
  );
}

function shellActs(call: ToolUse): Act[] {
  const { cwd = '' } = call;
  const commands = commandsRunBy(call);
  const folders = foldersAlong(withTargetsFilledIn(commands, call), call.cwd);
  let switchedTo: Act['switchedTo'];
  return commands.map((command, at) => {
    const current = folders[at];
    const located = (path: string): string | [] => unlessInHome(expandedPath(cwd, current, path)) ?? [];
    const [files, reads] = [filesEditedBy(command).flatMap(located), filesReadBy(command).flatMap(located)];
    const isAway = current === undefined ? switchedTo === null : current !== cwd && isTemporary(current);
    const folder = folderOf(command, current, cwd);
    const act = { command, files, reads, folder, switchedTo, isExperiment: command.program === 'git' && isAway };
    switchedTo = branchAfter(command, switchedTo);
    return act;
  });
}

/** What a call does, in order, following the `cd` and `git switch` of its own line. */
export const actsOf = once((call: ToolUse): Act[] => {
  const isEdit = call.action === 'edit';
  if (!isEdit && call.action !== 'read' && call.action !== 'search') return shellActs(call);
  const file = call.input.path && resolvePath(call.cwd ?? '/', call.input.path);
  if (!file) return [];
  return [{ files: isEdit ? [file] : [], reads: isEdit ? [] : [file], folder: file.slice(0, file.lastIndexOf('/')) }];
});
