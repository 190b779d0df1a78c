import type { Card, Lesson } from '../core/lesson.ts';
import { isAbsolutePath } from '../core/paths.ts';
import { programsWhere } from '../shell/tools.ts';

/** What can be seen of a repository. Undefined means that it cannot tell. */
export interface Repository {
  hasPath(path: string): boolean;
  hasScript(runner: string, name: string): boolean | undefined;
}

const PACKAGE_MANAGERS = programsWhere(({ job }) => job === 'node packages').join('|');
const SCRIPT_CALL = new RegExp(String.raw`^(?:(${PACKAGE_MANAGERS}) run|(make|just)) (\w[\w:.-]*)(?: |$)`);
const LOCAL_PROGRAM = /^(?:(?:ba|z)?sh |node |python3? )?(\.\/[\w./-]+|(?:scripts?|bin|tools)\/[\w./-]+)(?: |$)/;

function scriptOf(command: string): { runner: string; name: string } | undefined {
  const [, packageManager, tool, name] = SCRIPT_CALL.exec(command) ?? [];
  return name ? { runner: packageManager ?? tool ?? '', name } : undefined;
}

function missingFor(commands: string[], repository: Repository): string | undefined {
  // After a `cd`, the commands are about a folder that is not named here.
  if (commands.some((command) => /\bcd /.test(command))) return undefined;
  for (const command of commands) {
    const script = scriptOf(command);
    const [, program] = LOCAL_PROGRAM.exec(command) ?? [];
    if (script && repository.hasScript(script.runner, script.name) === false)
      return `the script \`${script.name}\` is gone`;
    if (program && !repository.hasPath(program)) return `\`${program}\` is gone`;
  }
  return undefined;
}

function pitfallMisfit({ cause, change }: NonNullable<Card['claim']>, repository: Repository): string | undefined {
  const isGone = (path: string): boolean => !isAbsolutePath(path) && !repository.hasPath(path);
  if (cause.type === 'large' && isGone(cause.path)) return `\`${cause.path}\` is gone`;
  if (cause.type === 'path' && !isAbsolutePath(cause.path)) {
    if (repository.hasPath(cause.path)) return `\`${cause.path}\` exists now`;
    return change && 'name' in change && isGone(change.name) ? `\`${change.name}\` is gone` : undefined;
  }
  if (change?.type === 'folder' && isGone(change.folder)) return `\`${change.folder}\` is gone`;
  // Scripts are looked up at the top of the repository.
  if (cause.type === 'script' && cause.folder !== '.') return undefined;
  const wanted = cause.type === 'script' ? scriptOf(cause.command) : undefined;
  if (wanted && repository.hasScript(wanted.runner, wanted.name)) return `the script \`${wanted.name}\` exists now`;
  if (change?.type === 'steps') return missingFor(change.steps, repository);
  return change?.type === 'launcher' ? missingFor([change.command], repository) : undefined;
}

/** Why a lesson no longer fits the repository, if a path or script that it rests on has come or gone. */
export function misfitOf({ detail }: Lesson, { claim, facts }: Card, repository: Repository): string | undefined {
  if (claim) return pitfallMisfit(claim, repository);
  return missingFor(detail.kind === 'procedural' ? detail.steps : (facts?.needs ?? []), repository);
}
