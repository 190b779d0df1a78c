import { baseName } from '../../../core/paths.ts';
import type { NamedCommand } from '../../work/commands.ts';
import { type CauseReader, ODDS } from '../cause.ts';
import { isWorkInProgress } from '../classes.ts';
import { culpritOf, type Failure, suspectsOf } from '../failure.ts';
import { isCosmetic, isFlag, isScaffolding, isUtility, titleOf } from '../programs.ts';
import { trial } from '../trials.ts';
import { briefly, code, messageInJson, quoted } from '../wording.ts';
import { routeOf } from './requests.ts';

const MAX_TERSE_LINES = 2;
const MAX_FLAGS = 2;

/** Lines that say only that something went wrong, and lines that are no diagnostic at all. */
const UNINFORMATIVE =
  /^(?:FAIL\b|--- FAIL|hint|warn(?:ing)?|note|at |File "|Traceback|Require stack|throw |[$>#+|^-] |\[…\]|\d+ +\|)|exit(?:ed with)? (?:code|status)|ELIFECYCLE|task failed|^make.{0,4}: \*\*\*|^FAILURE: Build failed|BUILD FAIL|A complete log|^Shell cwd was reset|^npm (?:error|ERR!) (?:code|path|errno|syscall|command|Lifecycle)|failed to push some refs|^Error:?$|^(?:Found )?\d+ (?:errors?|warnings?)\b|^[=_-]{3}|^gh: Validation Failed \(HTTP \d+\)$|^\S*$/i;
/** The diagnostic is on the next line. */
const HEADING = /^(?:\* What went wrong|error during \w+|(?:rake|rails) aborted!):?$/;
const ERROR_LINE =
  /^(?:\[[\w:-]{1,30}\] |│ |E +)?(?:fatal|error|panic|FTL|[\w.]{0,60}(?:Error|Exception)|\*\* \(|GraphQL|psql:|gh:|Aborting)|: error\b|^\S{1,200}:\d+:\d+: /i;
const TROUBLE =
  /\b(?:error|cannot|can't|could ?n[o']t|unable|invalid|unknown|unsupported|not (?:found|allowed|supported|permitted|installed|a valid|exist)|no \w+(?: \w+)? found|missing|required?s?|must|denied|refus\w+|forbidden|failed|accepts|expected|deprecated|undefined)\b|^usage: \S/i;
/** States that every repository passes through. */
const PASSING_STATE =
  /^CONFLICT|could not apply|would be overwritten|nothing (?:added )?to commit|no changes added|unmerged|unstaged changes|uncommitted changes|not mergeable|no checks reported|no pull requests found|already in progress|pull request .{0,200}already exists|does not have any commits|did not match any file|unknown revision|couldn't find remote ref|remote ref does not exist|tag .{1,60} already exists|o such (?:file|process)|ENOENT|\t(?:fail|pending)\t/im;
const INLINE_SCRIPT = /File "<(?:string|stdin)>"|\[eval\]|\[stdin\]|^-e:\d/m;

/** The same for two sightings of one diagnostic, whatever their numbers and paths. */
export function fingerprintOf(diagnostic: string): string {
  return diagnostic
    .toLowerCase()
    .replace(/[\w.@…-]{0,80}(?:[\\/][\w.@…-]{1,80}){1,30}/g, '/')
    .replace(/\b[\da-f-]{7,}\b|\d+/g, '0')
    .replace(/[^\p{L}0/]+/gu, ' ')
    .trim()
    .slice(0, 80);
}

function diagnosticOf({ said, commands }: Failure): string | undefined {
  const lines = said.split('\n').filter((line) => !UNINFORMATIVE.test(line));
  const [found] = [HEADING, ERROR_LINE, TROUBLE]
    .map((sign) => lines.findIndex((line) => sign.test(line)))
    .filter((at) => at >= 0);
  if (found !== undefined) return HEADING.test(lines[found] ?? '') ? lines[found + 1] : lines[found];
  // A lone program that fails with a line or two has said why, in whatever words.
  const acting = commands.filter((command) => !isScaffolding(command) && !/^(?:head|tail)$/.test(command.program));
  return acting.length === 1 && lines.length <= MAX_TERSE_LINES ? lines.at(-1) : undefined;
}

/** Enough of a command to tell it from its kin. A compile error is about one target, so that is named too. */
function outlineOf(command: NamedCommand, namesTarget: boolean): string {
  const route = routeOf(command);
  if (route) return `${command.program === 'gh' ? 'gh api' : 'curl'} ${route}`;
  const title = titleOf(command);
  const rest = command.args.filter((arg) => !isCosmetic(arg) && !title.split(' ').includes(baseName(arg)));
  const flags = rest.filter((arg) => isFlag(arg) && arg !== '--').slice(0, MAX_FLAGS);
  const target = namesTarget ? rest.findLast((arg) => /^[^-\s]\S*\/\w/.test(arg)) : undefined;
  const kept = (arg: string): boolean => flags.includes(arg) || arg === target;
  return `${title} ${briefly(rest.slice(0, rest.findLastIndex(kept) + 1), (arg) => !kept(arg))}`;
}

/**
 * A cause that no table knows: one program's diagnostic, with its numbers and paths levelled. It is believed when a
 * changed call cured it with no edit between, or when it comes back in another session.
 */
export const unlistedCause: CauseReader = (failure) => {
  const { said, call, looksLike } = failure;
  const failureClass = looksLike ?? 'other_error';
  const isUnfinished = isWorkInProgress(failureClass);
  // A shell call that failed without an exit code never ran: something refused it.
  const neverRan = call.result.outcome === 'failed' && call.result.exitCode === undefined;
  if (
    neverRan ||
    failureClass === 'lint_error' ||
    PASSING_STATE.test(said) ||
    (isUnfinished && INLINE_SCRIPT.test(said))
  )
    return undefined;
  const line = diagnosticOf(failure);
  if (!line) return undefined;
  const message = messageInJson(line) ?? line.replace(/^\S{1,200}:\d+:\d+: /, '');
  const quote = quoted(message);
  const culprit = culpritOf(failure, line) ?? suspectsOf(failure).find((command) => said.includes(titleOf(command)));
  if (!culprit || (isUtility(culprit) && !line.startsWith(`${culprit.program}:`))) return undefined;
  return {
    key: `error ${culprit.program} ${fingerprintOf(quote ?? message)}`,
    failureClass,
    issue: `${code(outlineOf(culprit, isUnfinished))} failed${quote ? ` with ${quote}` : ''}`,
    diagnostic: line,
    proof: 'remedy',
    odds: isUnfinished ? ODDS.low : ODDS.modest,
    needsRemedy: isUnfinished || !quote || failureClass === 'network_error',
    culprit,
    fails: trial.exact(culprit),
  };
};
