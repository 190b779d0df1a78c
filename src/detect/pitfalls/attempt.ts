import { LAYOUTS } from '../../agents/layout.ts';
import { unique } from '../../core/collections.ts';
import { baseName } from '../../core/paths.ts';
import { type FinishedCall, once, type ToolUse } from '../../core/session.ts';
import {
  commandsOf,
  escalates,
  isBuiltin,
  isUtility,
  jobOf,
  launchedAt,
  type NamedCommand,
  named,
  onlyLooks,
  setsUpShell,
} from '../../shell/commands.ts';
import {
  absolutePath,
  foldersAlong,
  projectPath,
  repositoryFolder,
  type WorkingFolder,
  withTilde,
} from '../../shell/folders.ts';
import { isFlag } from '../../shell/parse.ts';
import { toolNamed } from '../../shell/tools.ts';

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
const IMPORT = /\b(?:import|from|require)\b ?\(?['"]?(@?\w[\w/-]*)/g;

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

/** Its program is held in a variable or lies in a temporary folder or a cache, so its name means nothing to a later session. */
export const isFleeting = (attempt: Attempt): boolean =>
  /[$"'`]|(?:^|\/)(?:te?mp|var\/folders|\.?caches?)\//i.test(starterOf(attempt));

/** A script that it reads from a here-document, or nothing. */
export function scriptFedTo({ call, args, command }: Attempt): string {
  const readsInput = command !== undefined && (args.length === 0 || args.includes('-'));
  return (readsInput && /<<-? ?['"]?(\w+)[^]*?\n\1$/m.exec(call.input.command ?? '')?.[0]) || '';
}

/** It is run for its effect or verdict, so what it prints is no mere content. */
export const acts = (attempt: Attempt): boolean => isReal(attempt) && !(attempt.inner && onlyLooks(attempt.inner));

export const usesUtility = ({ inner }: Attempt): boolean => inner !== undefined && isUtility(inner);

const HOME = /^(?:[A-Z]:)?\/(?:Users|home)\/[^/]+\//;
const FLEETING = /\/(?:te?mp|var\/folders|dev|proc)(?:\/|$)|worktree|\/plugins\/cache\/|[\da-f]{8}/i;

/** A project path, or one outside the project that will still mean something in another session. */
export function lastingPath(root: string, absolute: string | undefined): string | undefined {
  if (absolute === undefined) return undefined;
  const isFleeting =
    FLEETING.test(absolute) ||
    Object.values(LAYOUTS).some(({ folder, transcripts }) => `${absolute}/`.includes(`/${folder}/${transcripts}/`));
  return projectPath(root, absolute) ?? (isFleeting ? undefined : absolute.replace(HOME, '~/'));
}

/** The folder that one command of a call ran in, or that the call began in. */
export function folderOf(call: ToolUse, root: string, command?: NamedCommand): WorkingFolder {
  const start = call.cwd ?? root;
  const commands = commandsOf(call);
  return command ? foldersAlong(commands, start, root)[commands.indexOf(command)] : absolutePath(root, root, start);
}

/** The same, as the project knows it. */
export const placeOf = (call: ToolUse, root: string, command?: NamedCommand): string | undefined =>
  projectPath(root, folderOf(call, root, command));

/** Every folder above a project path, nearest first, without the root. */
export function foldersAbove(path: string): string[] {
  const steps = path.split('/');
  return steps
    .slice(1)
    .map((_, index) => steps.slice(0, -1 - index).join('/'))
    .filter(Boolean);
}

/** Their operands need not exist. What `find` is given is a name to look for. */
const NAMES_ONLY = /^(?:echo|printf|test|\[|rm|find|gh .*|git (?!add).*)$/;

/** The paths that an attempt was given, which exist if it worked. */
export function pathsUsedBy({ call, command }: Attempt, root: string): string[] {
  // A search for names finds nothing, and reports no error, in a folder that is not there.
  if (call.action === 'find' || NAMES_ONLY.test(command?.name ?? '') || toolNamed(command?.program ?? '').remote)
    return [];
  const typed = command
    ? [command.words[0] ?? '', ...command.args]
        .map(withTilde)
        .filter((word) => /^[\w./@~][\w./:@-]*$/.test(word) && /[./]/.test(word))
    : [call.input.path ?? []].flat();
  if (typed.length === 0) return [];
  const folder = folderOf(call, root, command);
  return typed.flatMap((path) => lastingPath(root, absolutePath(root, folder, path)) ?? []);
}

/** The folder in which a git command looked for its repository. */
export function repositoryOf({ call, command }: Attempt, root: string): string | undefined {
  const folder = folderOf(call, root, command);
  return lastingPath(root, command ? repositoryFolder(command, folder, root) : folder);
}
