import { unique } from '../../core/collections.ts';
import { once } from '../../core/once.ts';
import { baseName } from '../../core/paths.ts';
import type { FinishedCall } from '../../core/session.ts';
import type { NamedCommand } from '../../shell/commands.ts';
import {
  commandsOf,
  escalates,
  isBuiltin,
  isUtility,
  jobOf,
  launchedAt,
  named,
  onlyLooks,
  setsUpShell,
} from '../../shell/commands.ts';
import { isFlag } from '../../shell/parse.ts';

/** One try at one job: a command of a shell line, or the whole call of any other tool. */
export interface Attempt {
  call: FinishedCall;
  /** As it was typed. Absent for a tool that is no shell. */
  command?: NamedCommand;
  /** The same, from behind its launcher. */
  inner?: NamedCommand;
  /** The words before the program: `uv run`, `timeout`, `python -m`. */
  launcher: string[];
  /** With its folder, if it was given one. For a tool, its name. */
  program: string;
  /** The program with its subcommands, however it was started. */
  job: string;
  /** A tool's are `name=value`. */
  args: string[];
  /** What its line set for it: `NAME=value`, or a command such as `source .env`. */
  variables: string[];
}

/** The same attempt, with all that comes before its word number `start` taken for the launcher. */
export function startedAt(attempt: Attempt, start: number): Attempt {
  const { inner } = attempt;
  if (!inner || start === 0) return attempt;
  const words = inner.words.slice(start);
  const next = named({ ...inner, program: baseName(words[0] ?? ''), args: inner.args.slice(start), words });
  return {
    ...attempt,
    inner: next,
    launcher: [...attempt.launcher, ...inner.words.slice(0, start)],
    program: words[0] ?? '',
    job: jobOf(next),
    args: next.args,
  };
}

function unwrapped(attempt: Attempt): Attempt {
  const at = attempt.inner && launchedAt(attempt.inner);
  return at === undefined ? attempt : unwrapped(startedAt(attempt, at + 1));
}

function settingsBy({ program, args, words }: NamedCommand): string[] {
  return program === 'export' ? args : [words.join(' ')];
}

function attemptByTool(call: FinishedCall): Attempt {
  const { path, pattern, target, options } = call.input;
  const given = Object.entries({ path, pattern, target, ...options }).filter(([, value]) => value !== undefined);
  const args = given.map((entry) => entry.join('='));
  return { call, launcher: [], program: call.tool, job: call.tool, args, variables: [] };
}

export const attemptsOf = once((call: FinishedCall): Attempt[] => {
  if (call.action !== 'run') return [attemptByTool(call)];
  const settings: string[] = [];
  return commandsOf(call).map((command) => {
    const variables = [...settings, ...command.env];
    if (setsUpShell(command)) settings.push(...settingsBy(command));
    const { wrappers, words, args } = command;
    const launcher = wrappers.filter(escalates);
    const job = jobOf(command);
    return unwrapped({ call, command, inner: command, launcher, program: words[0] ?? '', job, args, variables });
  });
});

/** The program as it was started: `uv run pytest`, `.venv/bin/python`. */
export const starterOf = ({ launcher, program }: Attempt): string => [...launcher, program].join(' ');

/** The job as it was started: `uv run alembic upgrade`. */
export const titleAsTyped = (attempt: Attempt): string =>
  [starterOf(attempt), ...attempt.job.split(' ').slice(1)].join(' ');

/** Its own flags. Those after `--` are for another program. */
export function flagsOf({ args, command }: Attempt): string[] {
  if (!command) return args.map((arg) => arg.slice(0, arg.indexOf('=')));
  const own = args.includes('--') ? args.slice(0, args.indexOf('--')) : args;
  return own.filter(isFlag).flatMap((arg) => /^--?[A-Za-z][\w-]{0,40}(?==|$)/.exec(arg) ?? []);
}

const NAME = /^[\w@][\w@.:/ -]{0,60}$/;
const IMPORT = /\b(?:import|from|require) ?\(?['"]?(@?\w[\w/-]*)/g;

/** A route as it is whatever it is asked about. */
export const levelled = (word: string): string =>
  word.replace(/\?.*/, '').replace(/(?<=\/)(?:\d+|\$\{?\w+\}?)(?=\/|$)/g, 'N');

/** The words by which an attempt asks for something: operands, values of options, and what an inline script imports. */
export function namesIn({ args, command, call }: Attempt): string[] {
  const values = args.flatMap((arg) =>
    (isFlag(arg) || !command ? arg.slice(arg.indexOf('=') + 1 || arg.length) : arg).split(','),
  );
  const imports = [...(call.input.command ?? '').matchAll(IMPORT)].map(([, module = '']) => module);
  return unique([...values.map(levelled).filter((value) => NAME.test(value)), ...imports]);
}

/** It is more than the shell's own furniture. */
export const isReal = ({ inner }: Attempt): boolean => !inner || !isBuiltin(inner);

/** Its program is held in a variable or lies in a temporary folder, so its name means nothing to a later session. */
export const isFleeting = (attempt: Attempt): boolean =>
  /[$"'`]|(?:^|\/)(?:te?mp|var\/folders)\//i.test(starterOf(attempt));

/** A script that it reads from a here-document, or nothing. */
export function scriptFedTo({ call, args, command }: Attempt): string {
  const readsInput = command !== undefined && (args.length === 0 || args.includes('-'));
  return (readsInput && /<<-? ?['"]?(\w+)[^]*?\n\1$/m.exec(call.input.command ?? '')?.[0]) || '';
}

/** It is run for its effect or verdict, so what it prints is no mere content. */
export const acts = (attempt: Attempt): boolean => isReal(attempt) && !(attempt.inner && onlyLooks(attempt.inner));

export const usesUtility = ({ inner }: Attempt): boolean => inner !== undefined && isUtility(inner);
