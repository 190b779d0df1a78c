/** The commands that other commands pass on: `uv run pytest`, `fnox exec -- npm ci`, `setsid bash -c '…'`. */

import { baseName } from '../core/paths.ts';
import { once, type ToolUse } from '../core/session.ts';
import { commandsOf, isUtility, launchedAt, type NamedCommand, named } from './commands.ts';
import { Effort } from './effort.ts';
import { fromSubcommand, isFlag, parseShell, type Subshell } from './parse.ts';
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
const SUBCOMMAND = /^[a-z][a-z\d-]*$/;
/** What follows a program that is being run, and seldom one that is searched for, installed or named as an option. */
const VERB =
  /^(?:add|apply|build|checkout|ci|clean|commit|compose|create|delete|deploy|destroy|exec|i|install|lint|merge|pr|publish|pull|push|rebase|remove|reset|restore|run|start|stash|switch|sync|tag|test|uninstall|update)$/;

/** `npm install` and `rm -rf` read as commands. `npm README.md` and `--lang python -e` do not. */
function readsAsCommand(program: string, args: string[], followsFlag: boolean): boolean {
  const { kind, takes } = toolNamed(program);
  if (kind === 'builtin') return false;
  if (takes === 'subcommand' && kind !== 'shell' && kind !== 'interpreter')
    return VERB.test(fromSubcommand({ program, args })[0] ?? '');
  // `rm`, `ls` and `diff` are also subcommands of many programs, which seldom take short flags.
  return !followsFlag && (isUtility({ program, args }) ? /^-\w/ : /^-\w|[./]/).test(args[0] ?? '');
}

/**
 * No list of prefixes is ever complete, so a program that is not known is taken for one by the shape of its line:
 * options, perhaps a verb such as `exec`, and then `--` or a known program that reads as a command.
 */
function guessedStart({ program: prefix, args }: NamedCommand): number | undefined {
  const { passesOn } = toolNamed(prefix);
  let isAnnounced = false;
  for (const [at, word] of args.slice(0, MAX_OWN_WORDS).entries()) {
    const [before = '', program, rest] = [args[at - 1], baseName(word), args.slice(at + 1)];
    if (ENDS_OWN_WORDS.test(word)) return at + 1;
    const { kind } = toolNamed(program);
    // In `exec test --` and `develop . -c`, a builtin's name is that of a profile or folder.
    const isProgram = kind && !(kind === 'builtin' && rest[0]?.startsWith('-'));
    if (STARTS_ANOTHER.test(word)) isAnnounced = true;
    else if (isProgram) {
      if (passesOn || STARTS_ANOTHER.test(before) || readsAsCommand(program, rest, isFlag(before))) return at;
      if (!isFlag(before)) return undefined;
    } else if (!isAnnounced && SUBCOMMAND.test(word) && !isFlag(before)) return undefined;
  }
  return undefined;
}

/** Which of a command's arguments is the program that it starts. */
function startOf(command: NamedCommand): number | undefined {
  const { program, args } = command;
  const { kind, passesOn } = toolNamed(program);
  if (kind === undefined || passesOn) return guessedStart(command);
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
