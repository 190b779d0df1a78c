/** What happened between a failure and its retry, which decides whether the retry proves anything. */

import { mcpToolNamed } from '../../../agents/names.ts';
import { baseName } from '../../../core/paths.ts';
import { checkKindOf, writesFile } from '../../../shell/commands.ts';
import { isFlag } from '../../../shell/parse.ts';
import { type Attempt, acts, titleAsTyped } from '../attempt.ts';
import { hasWorked } from '../complaints.ts';
import { briefly } from '../quoting.ts';

/** Commands that make ready for another. */
const PREPARES =
  /^(?:chmod|createdb|kill|pkill|taskkill|rm|git (?:stash|worktree (?:remove|prune)|submodule))(?: |$)|[ :.](?:install|ci|sync|restore|deps|get|tidy|fetch|pull|rebase|up|start|launch|boot|build|compile|generate|codegen|migrate|prepare|setup|init|clean|login|refresh|trust|allow|update|lock|gen|track|fmt|format)\b/;
const SCHEMA_LOOKUP =
  /\.schema|\.tables|table_info|\\dt?\+?(?= |$)|\bDESCRIBE\b|SHOW (?:COLUMNS|TABLES)|information_schema/i;

const serverOf = ({ job }: Attempt): string | undefined => mcpToolNamed(job)?.server;

/** A tool that readies its server for the others. */
const readiesServer = ({ job }: Attempt): boolean =>
  /(?:^|_)(?:activate|auth|connect|init|install|launch|login|start)/.test(mcpToolNamed(job)?.name ?? '');

const isServersStep = (step: Attempt, failed: Attempt): boolean =>
  readiesServer(step) && serverOf(step) === serverOf(failed);

/** Whether it may have changed files or the state around them. Running a check does not. */
export function mayChange(attempt: Attempt): boolean {
  const { call, inner } = attempt;
  if (!inner) return call.action === 'edit' || call.action === 'delegate' || readiesServer(attempt);
  if (writesFile(inner)) return true;
  return acts(attempt) && !lists(attempt) && !/^(?:test|lint)$/.test(checkKindOf(inner) ?? '');
}

/** Whether it is of the kind that readies a job, and worked. Only git mends the state of a repository. */
export function prepares(step: Attempt, failed: Attempt): boolean {
  const isCalledFor = step.job.includes(' ') && failed.call.result.output.includes(step.job);
  const isAboutRepository = ({ job }: Attempt): boolean => /^(?:git|gh|jj) /.test(job);
  if (!step.command) return isServersStep(step, failed) && hasWorked(step);
  return (
    failed.command !== undefined &&
    (PREPARES.test([step.job, ...(step.inner?.rest.slice(0, 1) ?? [])].join(' ')) || isCalledFor) &&
    isAboutRepository(step) === isAboutRepository(failed) &&
    hasWorked(step)
  );
}

const lists = ({ job }: Attempt): boolean => / (?:list|ls)$|_list|list_/.test(job);

/** The step as it is told, if it asked the failed program for the kind of name that `line` refuses. */
export function asLookup(step: Attempt, failed: Attempt, line: string): string | undefined {
  const { job, args, program } = step;
  if (program !== failed.program || !hasWorked(step)) return undefined;
  const schema = /column|table|relation/.test(line) ? SCHEMA_LOOKUP.exec(args.join(' '))?.[0] : undefined;
  if (schema) return schema;
  const isNoun = (word: string): boolean => word.length > 3 && line.includes(word.replace(/s$/, ''));
  if (lists(step)) return job.split(' ').slice(1).some(isNoun) ? job : undefined;
  const collection = acts(step)
    ? undefined
    : args
        .filter((arg) => arg.includes('/'))
        .map(baseName)
        .find(isNoun);
  return collection && `${job.split(' ').slice(0, 2).join(' ')} …/${collection}`;
}

/** A step as it is told, without the names that it shares with this occasion's failure. */
export function shownStep(step: Attempt, failed: Attempt): string {
  if (!step.command) return mcpToolNamed(step.job)?.name ?? step.job;
  const { output } = failed.call.result;
  const isOwn = (word: string): boolean =>
    !isFlag(word) &&
    (step.program === 'git' ||
      failed.args.includes(word) ||
      /^[/~$]|\s|\d{3}/.test(word) ||
      (word.includes('/') && output.includes(word)));
  const rest = step.args.filter((arg) => !step.job.split(' ').includes(arg) && arg !== '-C');
  return [titleAsTyped(step), briefly(rest, isOwn)].join(' ').trim();
}
