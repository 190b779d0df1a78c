import { baseName } from '../../../core/paths.ts';
import { isFlag } from '../../../core/shell.ts';
import type { NamedCommand } from '../../work/commands.ts';
import { type CauseReader, ODDS } from '../cause.ts';
import { isWorkInProgress } from '../classes.ts';
import { diagnosticOf, errorNameIn, fingerprintOf, messageOf, statesConstraint } from '../diagnostic.ts';
import { culpritOf, type Failure, suspectsOf } from '../failure.ts';
import { isCosmetic, isUtility, titleOf } from '../programs.ts';
import { trial } from '../trials.ts';
import { briefly, code, quoted } from '../wording.ts';
import { routeOf } from './requests.ts';

const MAX_FLAGS = 2;
const TELLING_WORDS = 7;

/** States that every repository passes through. */
const PASSING_STATE =
  /^CONFLICT|\.lock': File exists|could not apply|would be overwritten|nothing (?:added )?to commit|no changes added|unmerged|unstaged changes|uncommitted changes|not mergeable|no checks reported|no pull requests found|already in progress|pull request .{0,200}already exists|does not have any commits|no such remote|no git remotes|not possible to fast-forward|did not match any file|unknown revision|couldn't find remote ref|remote ref does not exist|tag .{1,60} already exists|o such process|\t(?:fail|pending)\t/im;
/** A file that the agent did not name may be yet to be written, or may have to be generated. */
const ABSENT_FILE = /o such file|ENOENT/;
const POINTS_AT_CODE = /\.\w{1,6}(?::\d|\(\d|"?,? line \d)/;
const INLINE_SCRIPT = /File "<(?:string|stdin)>"|\[eval\]|\[stdin\]|^-e:\d/m;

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

/** A long diagnostic is one cause whichever runner or script brought it out. Any program may give a short one. */
function keyOf({ program }: NamedCommand, diagnostic: string): string {
  const fingerprint = fingerprintOf(diagnostic);
  return fingerprint.split(' ').length < TELLING_WORDS ? `error ${program} ${fingerprint}` : `error ${fingerprint}`;
}

/** Of several commands, the last whose name the output echoes, as task runners do when they start one. */
function lastToStart(failure: Failure): NamedCommand | undefined {
  const { said } = failure;
  const suspects = suspectsOf(failure);
  return (
    suspects.find((command) => said.includes(titleOf(command))) ??
    suspects.findLast(({ name }) => name.includes(' run ') && said.includes(` ${name.split(' ').at(-1)}\n`))
  );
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
  const message = messageOf(line);
  const name = errorNameIn(line);
  const quote = quoted(message) ?? (name && code(name));
  const culprit = culpritOf(failure, line) ?? lastToStart(failure);
  if (!culprit || (isUtility(culprit) && !line.startsWith(`${culprit.program}:`))) return undefined;
  const lacksFile = ABSENT_FILE.test(said);
  if (lacksFile && (isUtility(culprit) || culprit.program === 'git')) return undefined;
  return {
    key: keyOf(culprit, quote?.startsWith('"') ? quote : message),
    failureClass,
    issue: `${code(outlineOf(culprit, isUnfinished))} failed${quote ? ` with ${quote}` : ''}`,
    diagnostic: line,
    proof: 'remedy',
    odds: isUnfinished ? ODDS.low : ODDS.modest,
    needsRemedy: isUnfinished || lacksFile || !quote || failureClass === 'network_error',
    isConstraint: statesConstraint(quote ?? '') && !POINTS_AT_CODE.test(said),
    culprit,
    fails: trial.exact(culprit),
  };
};
