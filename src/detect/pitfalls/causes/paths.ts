import { toolMessage } from '../../../agents/index.ts';
import { isAbsolutePath } from '../../../core/paths.ts';
import { absolutePath, projectPath, type WorkingFolder, withTilde } from '../../../shell/folders.ts';
import { toolNamed } from '../../../shell/tools.ts';
import { type Attempt, folderOf, lastingPath, pathsUsedBy, repositoryOf, scriptFedTo } from '../attempt.ts';
import type { Complaint } from '../complaints.ts';
import { trial } from '../trials.ts';
import type { CauseReader } from './diagnosis.ts';

const NOT_THERE =
  /o such file or directory|ENOENT|did not match any file|unknown revision or path|directory not found|[Cc]annot find (?:the )?path|(?<!\bref )does not exist|Could not open input file|Cannot find module '[./A-Z]|No files matching|couldn't read/;

/** A path that a call was given and could not find. */
export interface Miss {
  attempt: Attempt;
  /** As it was typed. */
  operand: string;
  /** Where the shell was. */
  folder: WorkingFolder;
}

/** The paths among a command's arguments, those quoted in an inline script included. */
function pathsTypedIn(attempt: Attempt): string[] {
  const { command } = attempt;
  if (!command || toolNamed(command.program).remote) return [];
  const { args, words, writes } = command;
  const typed = [
    ...words.slice(0, 1).filter((word) => word.includes('/')),
    ...args,
    ...writes,
    scriptFedTo(attempt),
  ].flatMap((word) =>
    /[\s(]/.test(word) ? (word.match(/(?<=['"])[\w.@-]{1,80}(?:\/[\w.@-]{1,80}){1,20}(?=['"])/g) ?? []) : word,
  );
  const takesOnlyPaths = /^(?:cd|pushd|ls|cat|find|git add|grep|rg)$/.test(attempt.job);
  return typed
    .map((word) => withTilde(word).replace(/\/\.\.\.$|\/$|::.*/, ''))
    .filter((word) => /^[\w.@/~]/.test(word) && !/^\.+$|\w\.\.+\w/.test(word) && (takesOnlyPaths || /[./]/.test(word)));
}

/** The whole path or its end, as when a tool prints it made absolute. */
function mentions(line: string, path: string): boolean {
  return line.split(/[\s'"`‘’:,()]+/).some((word) => {
    const named = word.replace(/\/?\.*$/, '');
    return named === path || named.endsWith(`/${path}`);
  });
}

/** A path that only the output names was not the agent's guess. */
export function missOf({ line, suspects }: Complaint, root: string): Miss | undefined {
  if (!NOT_THERE.test(line)) return undefined;
  // An interpreter starts its complaint with its own path.
  const said = line.replace(/\\+/g, '/').replace(/^\S+: (?=.+: )/, '');
  for (const attempt of suspects) {
    const { call, command } = attempt;
    const operand = command
      ? pathsTypedIn(attempt).find((path) => mentions(said, path.replace(/^[.~]\//, '')))
      : toolMessage('missingPath').test(line) && call.input.path;
    if (operand) return { attempt, operand, folder: folderOf(call, root, command) };
  }
  return undefined;
}

export const STRAY_SHELL = 'stray shell';

/** A relative path missed while the shell stood in a subfolder. Only the rest of the session can show that it strayed. */
export const mayHaveStrayed = ({ operand, folder, attempt }: Miss, root: string): boolean =>
  !attempt.call.choseFolder &&
  !isAbsolutePath(operand) &&
  folder === folderOf(attempt.call, root) &&
  (projectPath(root, folder) ?? '.') !== '.';

export const missingPath: CauseReader = (complaint, root) => {
  const miss = missOf(complaint, root);
  if (!miss) return undefined;
  const { attempt, operand, folder } = miss;
  const path = lastingPath(root, absolutePath(root, folder, operand)) ?? operand;
  return {
    cause: { type: 'path', path },
    key: trial.path(path),
    line: `${operand}: ${complaint.line}`,
    failureClass: 'file_not_found',
    scope: 'project',
    attempt,
    subject: operand,
    disproof: trial.path(path),
  };
};

export const largeFile: CauseReader = ({ line, suspects: [attempt] }, root) => {
  if (!attempt || !toolMessage('fileTooLarge').test(line)) return undefined;
  const [path = attempt.call.input.path ?? ''] = pathsUsedBy(attempt, root);
  const common = { line, failureClass: 'file_too_large', scope: 'project', attempt } as const;
  return { ...common, cause: { type: 'large', path }, key: 'large files', disproof: trial.readWhole(path) };
};

export const ignoredPath: CauseReader = ({ line, suspects }) => {
  const attempt = suspects.find(({ job }) => job === 'git add');
  const [, named] =
    /ignored by one of your \.gitignore files:\n([\w.@/-]{1,200})$/m.exec(attempt?.call.result.output ?? '') ?? [];
  if (!attempt || named === undefined) return undefined;
  // A dated or numbered name will not be seen again, but its like will.
  const path = named.replace(/\d{3}[^/]*$/, '*');
  const common = { line: `${line} ${named}`, failureClass: 'ignored_path', scope: 'project', attempt } as const;
  return { ...common, cause: { type: 'ignored', path }, key: `ignored ${path}`, disproof: trial.stage(named) };
};

export const noRepository: CauseReader = ({ line, suspects }, root) => {
  const attempt = line.startsWith('fatal: not a git repository (or any')
    ? suspects.find(({ program }) => program === 'git')
    : undefined;
  const folder = attempt && repositoryOf(attempt, root);
  if (folder === undefined) return undefined;
  const common = { line, failureClass: 'wrong_directory', scope: 'project', attempt } as const;
  return {
    ...common,
    cause: { type: 'repository', folder },
    key: `no repository ${folder}`,
    disproof: trial.repository(folder),
  };
};
