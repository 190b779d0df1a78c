/** What a parsed command is called, and what it is for. */

import { baseName } from '../core/paths.ts';
import { remembering } from '../core/remembering.ts';
import { once, type ToolUse } from '../core/session.ts';
import { Effort, MAX_LINE_CHARS } from './effort.ts';
import { afterOptions, fromSubcommand, type Invoked, parseShell, type ShellCommand } from './parse.ts';
import { type CheckKind, toolNamed } from './tools.ts';

/** A command under the name that a person would call it by. */
export interface NamedCommand extends ShellCommand {
  /** The program with its subcommands or script: `go test`, `npm run lint`, `gh pr create`. */
  name: string;
  /** The arguments after the name. */
  rest: string[];
}

/** Subcommands that need one more word. */
const INCOMPLETE = /^(?:run|exec|dlx|x|compose|mod|worktree|stash|prisma|playwright|artisan|manage\.py)$/;
const NAME_WORD = /^[\w@][\w.:@/-]{0,59}$/;
const MAX_SUBCOMMANDS = 4;

/** Adds to the freshly parsed command, since copying it costs as much as parsing did. */
export function named(command: ShellCommand): NamedCommand {
  const { program } = command;
  const { kind, takes, launches } = toolNamed(program);
  if (takes !== 'subcommand') return Object.assign(command, { name: program, rest: command.args });
  const rest = [...fromSubcommand(command)];
  const name = [program];
  if (rest[0] === '-m' && launches?.includes('-m')) name.push(...rest.splice(0, 1));
  for (let word = rest[0]; word !== undefined && NAME_WORD.test(word.replace(/^\.?\//, '')); word = rest[0]) {
    // A checker's `run` takes paths, where others take the name of a script.
    if (name.at(-1) === 'run' && kind === 'check') break;
    rest.shift();
    name.push(baseName(word));
    const isGroup = name.length === 2 && (program === 'gh' || program === 'glab') && word !== 'api';
    if (!isGroup && !INCOMPLETE.test(word)) break;
  }
  return Object.assign(command, { name: name.join(' '), rest });
}

interface Line {
  commands: NamedCommand[];
  isWhole: boolean;
}

function readLine(line: string): Line {
  const effort = new Effort();
  return { commands: parseShell(line, effort).map(named), isWhole: !effort.isSpent };
}

const MAX_RECENT_LINES = 150;
/** An agent runs the same few lines all day, and parsing is the dearest step of detection. */
const recentLine = remembering(readLine, MAX_RECENT_LINES);
const parse = once(
  ({ command = '' }: ToolUse['input']): Line =>
    command.length > MAX_LINE_CHARS ? readLine(command) : recentLine(command),
);

/** The programs that a call ran. Calls with the same line share the answer, which must not be changed. */
export const commandsOf = ({ action, input }: Pick<ToolUse, 'action' | 'input'>): NamedCommand[] =>
  action === 'run' ? parse(input).commands : [];

/** Whether a call's line is too long or too tangled for `commandsOf` to know all that it runs. */
export const isPartlyUnread = ({ action, input }: Pick<ToolUse, 'action' | 'input'>): boolean =>
  action === 'run' && !parse(input).isWhole;

/** The command's name, with the subcommands guessed for a program that is not known to take any. */
export const jobOf = once(({ name, program, rest }: NamedCommand): string => {
  const { kind, takes } = toolNamed(program);
  const [first = ''] = rest;
  if (name !== program || takes === 'operand') return name;
  if (kind === 'interpreter' || kind === 'shell')
    return /^[^-\s]\S*\.\w+$/.test(first) ? `${name} ${baseName(first)}` : name;
  if (!/^[a-z][a-z\d:-]{1,24}$/.test(first)) return name;
  const end = [...rest.slice(0, MAX_SUBCOMMANDS), ''].findIndex(
    (word, at) => at > 0 && !/^[a-z][a-z-]{1,24}$/.test(word),
  );
  return [name, ...rest.slice(0, end)].join(' ');
});

/** Which of its arguments is the program that `npx`, `uv run` or `python -m` starts. */
export function launchedAt(command: Invoked): number | undefined {
  const { program, args } = command;
  const { kind, launches } = toolNamed(program);
  const subcommand = args.length - fromSubcommand(command).length;
  if (kind !== 'launcher' && !launches?.includes(args[subcommand] ?? '')) return undefined;
  const at = afterOptions(command, kind === 'launcher' ? 0 : subcommand + 1);
  return at < args.length ? at : undefined;
}

export const isBuiltin = ({ program }: Invoked): boolean => program === '' || toolNamed(program).kind === 'builtin';

/** It comes with the operating system, so how it behaves is a fact about the machine. */
export const isUtility = ({ program }: Invoked): boolean => /^(?:viewer|utility)$/.test(toolNamed(program).kind ?? '');

export const escalates = (wrapper: string): boolean => toolNamed(wrapper).job === 'escalate';

export const setsUpShell = ({ program, args }: Invoked): boolean =>
  /^(?:source|\.|export|unset|nvm|sdk)$/.test(program) || (program === 'conda' && args[0] === 'activate');

export const writesFile = ({ writes }: ShellCommand): boolean =>
  writes.some((file) => !/^(?:\/dev\/|&|\$null)/.test(file));

const asksAboutProgram = ({ args }: Invoked): boolean => args.includes('--help') || args.includes('--version');

const VIEWING =
  /^(?:git (?:blame|check-ignore|describe|diff|grep|log|ls-\w+|reflog|rev-\w+|show|status)|gh \w+ (?:checks|diff|list|status|view)|(?:docker|podman)(?: compose)? (?:images|inspect|logs|ps)|kubectl (?:describe|get|logs)|tmux capture-pane|journalctl)\b/;
const SENDS_DATA = /^(?:-[Fd]|--(?:field|raw-field|input|data)|(?:-X)?(?:POST|PUT|PATCH|DELETE))$/;

/** What it prints is content, which may quote any error, and running it mends nothing. */
export function onlyLooks(command: NamedCommand): boolean {
  const { name, program, args, rest } = command;
  if (asksAboutProgram(command)) return true;
  if (/^(?:gh api|curl)/.test(name))
    return !args.some((arg) => SENDS_DATA.test(arg) || (arg === '-f' && name !== 'curl'));
  if (toolNamed(program).kind === 'viewer')
    return !args.includes('-delete') && !(program === 'sed' && args.includes('-i'));
  const lists =
    /^git (?:branch|remote|tag)$/.test(name) && /^(?:-[alrv]+|--list|--show-current)$/.test(rest[0] ?? '-l');
  return lists || VIEWING.test(jobOf(command));
}

/** Whether a call changed nothing, not even its shell's variables. */
export const onlyReads = (call: ToolUse): boolean =>
  commandsOf(call).every((each) => (isBuiltin(each) || onlyLooks(each)) && !setsUpShell(each) && !writesFile(each));

/** The words by which a subcommand or script says what it checks, after a sample. The first that matches decides. */
export const CHECK_WORDS: [CheckKind, sample: string, RegExp][] = [
  ['test', 'npm run test:unit', /[ :](?:tests?|spec|e2e|unittest|nextest)\b/],
  ['lint', 'cargo clippy', /[ :](?:lint|vet|clippy|check|credo|dialyzer|verify|validate)\b/],
  ['lint', 'pre-commit run', /^(?:golangci-lint|pre-commit) run/],
  ['build', 'pnpm typecheck', /[ :](?:build|compile|type-?check)\b/],
  ['format', 'go fmt', /[ :](?:fmt|format)\b/],
];

export const checkKindOf = once((command: NamedCommand): CheckKind | undefined => {
  const { name, program } = command;
  // What follows these is a file or a branch, which may have any name.
  const { kind } = toolNamed(program);
  if (kind === 'version control' || kind === 'shell' || /^(?:go run|node) /.test(name)) return undefined;
  if (asksAboutProgram(command)) return undefined;
  // The last word is the checker, also behind a launcher or in a script's name: `npx vitest`, `npm run ci:eslint`.
  const { check } = toolNamed(name.split(/[ :]/).at(-1) ?? '');
  return CHECK_WORDS.find(([each, , words]) => each === check || words.test(name))?.[0];
});

/** A flag that changes how much is printed, and mends nothing. */
export const isCosmetic = (flag: string): boolean =>
  /^-(?:\d+|v+|q|s|-(?:verbose|quiet|silent|oneline|no-pager|(?:no-)?colou?r|reporter|tb)\b.*)$/.test(flag);
