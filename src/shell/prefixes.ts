/** The commands that other commands pass on: `uv run pytest`, `fnox exec -- npm ci`, `setsid bash -c '…'`. */

import { baseName } from '../core/paths.ts';
import { once, type ToolUse } from '../core/session.ts';
import { commandsOf, launchedAt, type NamedCommand, named } from './commands.ts';
import { Effort } from './effort.ts';
import { isFlag, parseShell, type Subshell } from './parse.ts';
import { toolNamed } from './tools.ts';

export interface RunCommand extends NamedCommand {
  /** The command that passed it on. */
  prefix?: RunCommand;
}

const MAX_PREFIXES = 4;
const MAX_OWN_WORDS = 16;
/** The subcommands by which a program says that it starts another. */
const STARTS_ANOTHER = /^(?:exec|run|x|proxy|shell|develop)$/;
const ENDS_OWN_WORDS = /^(?:--|--command)$/;
const SUBCOMMAND = /^[a-z][a-z-]*$/;

/**
 * No list of prefixes is ever complete, so a program that is not known is taken for one by the shape of its line:
 * options, perhaps a verb such as `exec`, and then `--` or a known program with arguments of its own.
 */
function guessedStart(args: string[]): number | undefined {
  let isAnnounced = false;
  for (const [at, word] of args.slice(0, MAX_OWN_WORDS).entries()) {
    const next = args[at + 1];
    if (next === undefined) return undefined;
    if (ENDS_OWN_WORDS.test(word)) return at + 1;
    const { kind } = STARTS_ANOTHER.test(word) ? { kind: undefined } : toolNamed(baseName(word));
    // `rm`, `ls` and `diff` are also subcommands of many programs, which seldom take short flags.
    const mayBeOwn = (kind === 'viewer' || kind === 'utility') && !isAnnounced && !/^-\w/.test(next);
    if (kind && kind !== 'builtin' && !mayBeOwn) return at;
    if (STARTS_ANOTHER.test(word)) isAnnounced = true;
    else if (!isAnnounced && SUBCOMMAND.test(word) && !isFlag(args[at - 1] ?? '')) return undefined;
  }
  return undefined;
}

/** Which of a command's arguments is the program that it starts. */
function startOf(command: NamedCommand): number | undefined {
  const { program, args } = command;
  const { kind } = toolNamed(program);
  if (kind === undefined) return guessedStart(args);
  if (program === 'find') return args.findIndex((arg) => /^-exec(?:dir)?$/.test(arg)) + 1 || undefined;
  // `bash -n script` only reads it.
  if (kind === 'shell') return isFlag(args[0] ?? '-') ? undefined : 0;
  const at = launchedAt(command);
  // `direnv exec . make` names a folder first.
  return at !== undefined && args[at] === '.' ? at + 1 : at;
}

const quoted = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;
const outermost = (shell: Subshell): Subshell => (shell.parent ? outermost(shell.parent) : shell);

function withPassedOn(command: RunCommand, effort: Effort, depth = 0): RunCommand[] {
  const at = depth < MAX_PREFIXES ? startOf(command) : undefined;
  if (at === undefined) return [command];
  // Quoted, because the line's own shell has made the substitutions already.
  const passed = parseShell(command.args.slice(at).map(quoted).join(' '), effort);
  const shells = new Set(passed.flatMap(({ subshell }) => (subshell ? outermost(subshell) : [])));
  const own: Subshell = { parent: command.subshell };
  for (const shell of shells) shell.parent = own;
  const inherited = { prefix: command, piped: command.piped };
  return [
    command,
    ...passed.flatMap((each) =>
      withPassedOn({ ...named(each), ...inherited, subshell: each.subshell ?? own }, effort, depth + 1),
    ),
  ];
}

/** The commands of a call, each followed by those that it passes on. */
export const commandsRunBy = once((call: Pick<ToolUse, 'action' | 'input'>): RunCommand[] => {
  const effort = new Effort();
  return commandsOf(call).flatMap((command) => withPassedOn(command, effort));
});
