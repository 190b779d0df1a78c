import { once } from '../core/once.ts';
import { baseName } from '../core/paths.ts';
import type { ToolUse } from '../core/session.ts';
import { isShellTool } from '../core/tools.ts';
import { fromSubcommand, parseShell, type ShellCommand } from './parse.ts';

/** A command under the name that a person would call it by. */
export interface NamedCommand extends ShellCommand {
  /** The program with its subcommands or script: `go test`, `npm run lint`, `gh pr create`. */
  name: string;
  /** The arguments after the name. */
  rest: string[];
}

/** Programs whose first argument says what they do. */
const DISPATCHERS = new Set(
  `alembic bash bun bundle bunx cargo composer dart deno docker dotnet flutter fly flyctl gh git glab go golangci-lint
  goreleaser gradle gradlew helm just kubectl make mise mix mvn mvnw node npm npx nx pdm php pip pipenv pnpm pnpx podman
  poetry pre-commit pulumi python python3 rails rake ruff sh swift task terraform tofu tsx turbo twine uv uvx yarn
  zig`.split(/\s+/),
);
/** Subcommands that need one more word. */
const INCOMPLETE = /^(?:run|exec|dlx|x|compose|mod|worktree|stash|prisma|playwright|artisan|manage\.py)$/;
/** Programs whose `run` takes paths, where others take the name of a script. */
const RUNS_ON_PATHS = new Set(['golangci-lint', 'pre-commit']);
const NAME_WORD = /^[\w@][\w.:@/-]{0,59}$/;

/** Adds to the freshly parsed command, since copying it costs as much as parsing did. */
export function named(command: ShellCommand): NamedCommand {
  const { program } = command;
  if (!DISPATCHERS.has(program)) return Object.assign(command, { name: program, rest: command.args });
  const rest = [...fromSubcommand(command)];
  const name = [program];
  if (rest[0] === '-m' && program.startsWith('python')) name.push(...rest.splice(0, 1));
  for (let word = rest[0]; word !== undefined && NAME_WORD.test(word.replace(/^\.?\//, '')); word = rest[0]) {
    if (name.at(-1) === 'run' && RUNS_ON_PATHS.has(program)) break;
    rest.shift();
    name.push(baseName(word));
    const isGroup = name.length === 2 && (program === 'gh' || program === 'glab') && word !== 'api';
    if (!isGroup && !INCOMPLETE.test(word)) break;
  }
  return Object.assign(command, { name: name.join(' '), rest });
}

const MAX_RECENT_LINES = 300;
/** An agent runs the same few lines all day, and parsing is the dearest step of detection. */
const recent = new Map<string, NamedCommand[]>();

const parse = once(({ command = '' }: ToolUse['input']): NamedCommand[] => {
  if (recent.size >= MAX_RECENT_LINES) recent.clear();
  const commands = recent.get(command) ?? parseShell(command).map(named);
  recent.set(command, commands);
  return commands;
});

/** The programs that a call ran. Calls with the same line share the answer, which must not be changed. */
export const commandsOf = ({ tool, input }: ToolUse): NamedCommand[] => (isShellTool(tool) ? parse(input) : []);

const ACTS =
  /(?:^|[;&\n]) *(?!(?:cd|ls|cat|echo|grep|rg|find|head|tail|wc|jq|sed -n|git (?:log|diff|show|status|branch|ls-\w+|rev-\w+)|gh (?:api|\w+ (?:view|list|diff)))\b)[^\s;&\d]/;

/** Most lines only look at things, which shows without parsing them. */
export const onlyReads = ({ input }: ToolUse): boolean => !ACTS.test(input.command ?? '');
