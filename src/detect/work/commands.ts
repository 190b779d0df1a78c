import { baseName } from '../../core/paths.ts';
import type { ToolUse } from '../../core/session.ts';
import { fromSubcommand, parseShell, type ShellCommand } from '../../core/shell.ts';
import { isShellTool } from '../../core/tools.ts';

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
const NAME_WORD = /^[\w@][\w.:@/-]{0,59}$/;

function named(command: ShellCommand): NamedCommand {
  const { program } = command;
  if (!DISPATCHERS.has(program)) return { ...command, name: program, rest: command.args };
  const rest = [...fromSubcommand(command)];
  const name = [program];
  if (rest[0] === '-m' && program.startsWith('python')) name.push(...rest.splice(0, 1));
  for (let word = rest[0]; word !== undefined && NAME_WORD.test(word.replace(/^\.?\//, '')); word = rest[0]) {
    rest.shift();
    name.push(baseName(word));
    const isGroup = name.length === 2 && (program === 'gh' || program === 'glab') && word !== 'api';
    if (!isGroup && !INCOMPLETE.test(word)) break;
  }
  return { ...command, name: name.join(' '), rest };
}

const parsed = new WeakMap<ToolUse['input'], NamedCommand[]>();

/** The programs that a call ran. Several detectors ask, and the line is parsed once. */
export function commandsOf(call: ToolUse): NamedCommand[] {
  const line = isShellTool(call.tool) ? call.input.command : undefined;
  if (!line) return [];
  const commands = parsed.get(call.input) ?? parseShell(line).map(named);
  parsed.set(call.input, commands);
  return commands;
}
