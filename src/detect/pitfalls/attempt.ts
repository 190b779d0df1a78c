import type { FinishedCall } from '../../core/session.ts';
import { fromSubcommand, parseShell, type ShellCommand } from '../../core/shell.ts';
import { isShellTool } from '../../core/tools.ts';

const parsed = new WeakMap<object, ShellCommand[]>();

/** The programs that a call ran. Parsing is the dearest step of detection, so it is done on demand and once. */
export function commandsOf({ tool, input }: FinishedCall): ShellCommand[] {
  if (!isShellTool(tool) || !input.command) return [];
  const commands = parsed.get(input) ?? parseShell(input.command);
  parsed.set(input, commands);
  return commands;
}

/** A program with its subcommands, such as `gh pr diff`. */
export function nameOf(command: ShellCommand): string {
  const words = fromSubcommand(command).slice(0, 2);
  const end = words.findIndex((word) => !/^[a-z][a-z:-]*$/.test(word));
  return [command.program, ...words.slice(0, end < 0 ? 2 : end)].join(' ');
}
