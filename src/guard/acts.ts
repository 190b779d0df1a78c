import { once } from '../core/once.ts';
import { resolvePath } from '../core/paths.ts';
import type { ToolUse } from '../core/session.ts';
import { isEditTool } from '../core/tools.ts';
import { commandsOf, type NamedCommand } from '../shell/commands.ts';
import { argumentsOf } from './arguments.ts';

/** One thing that a call does: it runs a command, changes files by hand, or both. */
export interface Act {
  command?: NamedCommand;
  /** Absolute paths. */
  files: string[];
  /** Undefined after a `cd` to somewhere that only the shell knows. */
  folder?: string;
  /** The branch that the same line switched to, or null when it switched to one that cannot be told. */
  switchedTo?: string | null;
  /** It is a git command, and its line has moved to a temporary folder for it. */
  isExperiment?: boolean;
}

const MAX_PATH_CHARS = 1000;
const PROJECT_TOP = /^\$(?:\(git rev-parse --show-toplevel\)|\{?(?:PWD|CLAUDE_PROJECT_DIR)\}?)$/;
const TEMPORARY = /^(?:\/private)?\/(?:tmp|var\/(?:tmp|folders))(?:\/|$)/;
const isLiteral = (word: string): boolean => word !== '-' && !/^~|[$`]/.test(word);

function within(folder: string | undefined, path = '~'): string | undefined {
  if (!isLiteral(path) || (folder?.length ?? 0) + path.length > MAX_PATH_CHARS) return undefined;
  return folder === undefined && !path.startsWith('/') ? undefined : resolvePath(folder ?? '/', path);
}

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

function branchAfter(command: NamedCommand, before: Act['switchedTo']): Act['switchedTo'] {
  if (/^(?:gh pr checkout|git (?:init|clone|worktree add)|gt (?:create|checkout|co))$/.test(command.name)) return null;
  if (!/^git (?:checkout|switch)$/.test(command.name) || command.args.includes('--')) return before;
  const { flags, operands } = argumentsOf(command);
  const [, name] = operands;
  if (name === '.') return before;
  return name && isLiteral(name) && !flags.includes('--detach') ? name : null;
}

function folderOf({ program, args }: NamedCommand, current: string | undefined): string | undefined {
  if (program !== 'git') return current;
  if (args.some((arg) => /^--(?:git-dir|work-tree)/.test(arg))) return undefined;
  return args[0] === '-C' ? within(current, args[1]) : current;
}

function shellActs(call: ToolUse): Act[] {
  const folders = { outer: call.cwd, nested: call.cwd };
  let switchedTo: Act['switchedTo'];
  return commandsOf(call).map((command) => {
    const current = command.nested ? folders.nested : folders.outer;
    const files = filesEditedBy(command).flatMap((path) => within(current, path) ?? []);
    const isTemporary = current === undefined ? switchedTo === null : current !== call.cwd && TEMPORARY.test(current);
    const isExperiment = command.program === 'git' && isTemporary;
    const act = { command, files, folder: folderOf(command, current), switchedTo, isExperiment };

    const target = command.args.find((arg) => !/^-./.test(arg));
    const moves =
      /^(?:cd|pushd|popd|(?:set|push|pop)-location)$/i.test(command.program) && !PROJECT_TOP.test(target ?? '');
    folders.nested = moves ? within(current, target) : current;
    if (!command.nested) folders.outer = folders.nested;
    switchedTo = branchAfter(command, switchedTo);
    return act;
  });
}

/** What a call does, in order, following the `cd` and `git switch` of its own line. */
export const actsOf = once((call: ToolUse): Act[] => {
  if (!isEditTool(call.tool)) return shellActs(call);
  const file = call.input.path && resolvePath(call.cwd ?? '/', call.input.path);
  return file ? [{ files: [file], folder: file.slice(0, file.lastIndexOf('/')) }] : [];
});
