import type { FailureClass } from '../../core/failure-class.ts';
import { baseName, isOnWindows } from '../../core/paths.ts';
import type { FinishedCall } from '../../core/session.ts';
import { commandsOf, type NamedCommand } from '../work/commands.ts';
import { classBySigns } from './classes.ts';
import { diagnosticsOf } from './failed.ts';
import { isScaffolding, isUtility, onlyLooks, titleOf } from './programs.ts';

const MAX_LINE_CHARS = 400;

/** A failed call, ready to be explained. */
export interface Failure {
  call: FinishedCall;
  root: string;
  /** The command line, or nothing for a tool that is no shell. */
  typed: string;
  commands: NamedCommand[];
  /** Its diagnostics, in trimmed lines of bounded length. */
  said: string;
  /** The class that its wording alone puts it in. */
  looksLike: FailureClass | undefined;
}

export function failureOf(call: FinishedCall, root: string): Failure {
  const said = diagnosticsOf(call)
    .split('\n')
    .map((line) => line.trim().slice(0, MAX_LINE_CHARS))
    .join('\n');
  return {
    call,
    root,
    typed: call.input.command ?? '',
    commands: commandsOf(call),
    said,
    looksLike: classBySigns(said),
  };
}

export interface Sign {
  line: string;
  /** What the pattern captured, or nothing. */
  subject: string;
}

/** The first line that one of the patterns matches. */
export function signOf({ said }: Failure, ...patterns: RegExp[]): Sign | undefined {
  for (const pattern of patterns) {
    const match = pattern.exec(said);
    if (!match) continue;
    const end = said.indexOf('\n', match.index + 1);
    const line = said.slice(said.lastIndexOf('\n', match.index) + 1, end < 0 ? undefined : end);
    return { line, subject: match.slice(1).find(Boolean) ?? '' };
  }
  return undefined;
}

/** The commands that a failure is worth blaming on: those that act, or else those that look. */
export function suspectsOf({ commands }: Failure): NamedCommand[] {
  const real = commands.filter((command) => !isScaffolding(command));
  const tiers = [
    real.filter((command) => !isUtility(command) && !onlyLooks(command)),
    real.filter((command) => !isUtility(command)),
  ];
  return tiers.find((tier) => tier.length > 0) ?? real;
}

/** The command that a line of output is most surely about. Undefined when several could be meant. */
export function culpritOf(failure: Failure, line: string): NamedCommand | undefined {
  const words = new Set(line.split(/[\s:'"`,()]+/));
  const speaker = baseName(/^[^\s:]{1,80}(?=:)/.exec(line)?.[0] ?? '');
  const speakers = failure.commands.filter(({ program }) => program === (speaker === 'fatal' ? 'git' : speaker));
  const suspects = speakers.length > 0 ? speakers : suspectsOf(failure);
  if (new Set(suspects.map(titleOf)).size === 1) return suspects[0];
  const named = suspects.filter(({ args }) => args.some((arg) => arg.length > 2 && words.has(arg)));
  return named.find((command) => words.has(command.args[0] ?? '')) ?? named[0];
}

/** The shell that a fact about the machine holds for. */
export function shellOf({ call, root }: Failure): string {
  if (call.tool === 'PowerShell') return 'PowerShell';
  if (isOnWindows(root)) return 'Git Bash';
  if (/^(?:\(eval\)|zsh):/m.test(call.result.output)) return 'zsh';
  if (/^(?:\/[\w/]{1,20}\/)?bash:/m.test(call.result.output)) return 'bash';
  return root.startsWith('/Users/') ? 'the macOS shell' : 'the Bash tool';
}
