import { Command, CommanderError } from 'commander';
import { codeOf, messageOf, Problem, unlessThrown } from '../core/errors.ts';
import { VERSION } from '../home/package.ts';
import { homeFrom } from '../home/paths.ts';
import { apiFor, withProgress } from './api.ts';
import { CATALOGUE, type CommandSpec } from './catalogue.ts';
import type { CommandModule, Invocation } from './command.ts';
import { warn } from './terminal.ts';

const FAILURE = 1;
const WRONG_USAGE = 2;

/** A shell may still stand in a folder that has been deleted, such as a worktree. */
const currentFolder = (): string => unlessThrown(() => process.cwd()) ?? process.env.PWD ?? '/';

async function run(name: string, { args, opts }: { args: string[]; opts: Invocation['options'] }): Promise<void> {
  const home = homeFrom(process.env);
  // A progress bar takes over the keyboard, which a pager at the end of a pipe needs for itself.
  const isWatched = process.stdout.isTTY && process.stderr.isTTY && !opts.json && process.env.TERM !== 'dumb';
  const invocation: Invocation = {
    args,
    options: opts,
    home,
    api: isWatched ? withProgress(apiFor(home)) : apiFor(home),
    place: { project: opts.project, cwd: currentFolder() },
  };
  const command: CommandModule = await import(`./commands/${name}.ts`);
  process.exitCode = (await command.run(invocation as Invocation<never>)) ?? 0;
}

/** What follows a mistake in a command's flags or arguments. */
function adviceFor({ usage }: CommandSpec): string {
  const quoting = usage.includes('<text...>') ? 'Put `--` before text with a word that starts with a dash. ' : '';
  return `${quoting}\`saidonce ${usage.split(' ')[0]} --help\` has examples.`;
}

function addCommand(program: Command, group: string, spec: CommandSpec): void {
  const { examples = [spec.usage] } = spec;
  const command = program.command(spec.usage).description(spec.summary).helpGroup(`${group}:`);
  for (const [flags, meaning] of Object.entries(spec.options ?? {})) command.option(flags, meaning);
  if (spec.exclusive) {
    const [one, other] = spec.exclusive;
    command.options.find((option) => option.name() === one)?.conflicts(other);
  }
  command
    .addHelpText('after', ['\nExamples:', ...examples.map((example) => `  saidonce ${example}`)].join('\n'))
    .showHelpAfterError(adviceFor(spec))
    .action(() => run(command.name(), { args: command.args, opts: command.opts() }));
}

function buildProgram(): Command {
  const program = new Command('saidonce')
    .description('Makes Claude Code and Codex learn from their own history.')
    .version(VERSION)
    .helpCommand(false)
    .exitOverride()
    .configureOutput({ outputError: (text) => warn(text.replace(/^error:/, 'saidonce:').trimEnd()) })
    .configureHelp({ subcommandTerm: (command) => `${command.name()}${command.usage().replace('[options]', '')}` })
    .showHelpAfterError('`saidonce --help` lists the commands.')
    .addHelpText('after', '\nStart with `saidonce learn`. Every command has --help, with examples.');

  for (const [group, specs] of Object.entries(CATALOGUE)) {
    for (const spec of specs) addCommand(program, group, spec);
  }
  return program;
}

/** No arguments ask for help too, and `help list` is `list --help`. */
function withHelpAsFlag([first = 'help', ...rest]: string[]): string[] {
  return first === 'help' ? [...rest.slice(0, 1), '--help'] : [first, ...rest];
}

function exitCodeFor(error: unknown): number {
  // Commander has already printed its own message.
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : WRONG_USAGE;
  warn(`saidonce: ${messageOf(error)}`);
  return error instanceof Problem && error.status === 400 ? WRONG_USAGE : FAILURE;
}

export async function runCli(args: string[]): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : FAILURE));
  process.stderr.on('error', () => undefined);
  try {
    await buildProgram().parseAsync(withHelpAsFlag(args), { from: 'user' });
  } catch (error) {
    process.exitCode = exitCodeFor(error);
  }
}
