import type { Failure } from './failure.ts';
import { isScaffolding } from './programs.ts';
import { messageInJson } from './wording.ts';

const MAX_TERSE_LINES = 2;
const MAX_LINES_TO_CAUSE = 8;

/** Lines that say only that something went wrong, and lines that are no diagnostic at all. */
const UNINFORMATIVE =
  /^(?:FAIL\b|--- FAIL|hint|warn(?:ing)?|npm warn|\[(?:INFO|WARN\w*)\]|note|at |from \S+:\d|raise |File "|Traceback|Require stack|throw |[$>#+|^-] |\[…\]|\d+ +\|)|exit(?:ed with)? (?:code|status)|ELIFECYCLE|task failed|^make.{0,4}: \*\*\*|^FAILURE: Build failed|BUILD FAIL|A complete log|^Shell cwd was |^npm (?:error|ERR!) (?:code|path|errno|syscall|command|Lifecycle)|failed to push some refs|^Error:?$|^(?:Found )?\d+ (?:errors?|warnings?)\b|^[=_-]{3}|^gh: Validation Failed \(HTTP \d+\)$|^\S*$/i;
/** The diagnostic is on the next line. */
const HEADING = /^(?:\* What went wrong|error during \w+|(?:\S*\/)?(?:rake|rails) aborted!):?$/;
const ERROR_LINE =
  /^(?:\[[\w:-]{1,30}\] |│ |E +)?(?:fatal|error|panic|FTL|[\w.]{0,60}(?:Error|Exception)|\*\* \(|GraphQL|psql:|gh:|Aborting)|: error\b|^\S{1,200}:\d+:\d+: /i;
const TROUBLE =
  /\b(?:error|cannot|can't|could ?n[o']t|unable|invalid|unknown|unsupported|not (?:found|allowed|supported|permitted|installed|a valid|exist)|no \w+(?: \w+)? found|missing|required?s?|must|ha(?:s|ve) to be|specify|denied|refus\w+|forbidden|failed|accepts|expected|deprecated|undefined)\b|^usage: \S/i;
/** It names the step that failed, and leaves the reason to a later line. */
const WRAPS_CAUSE =
  /^Execution failed for task|^A problem occurred|^Could not determine the dependencies|failed to run custom build|^An error occurred while|^error: Failed to (?:build|prepare|download)/;
/** Where it happened and who says so, which would fill a short quote before the message began. */
const PREAMBLE =
  /^\S{1,200}(?::\d+:\d+|\(\d+,\d+\)|:\d+:in .{1,80}'): |^\S{1,40}: error: connection to .{1,200} failed: |^\S{1,200} ?: (?=error\b)|^\[ERROR\] Failed to execute goal .{0,200}?on project [\w.-]{1,80}: |^(?:E +)?(?:[a-z_]\w{0,40}\.){1,8}(?=[A-Z]\w{1,60}: )|^> /;

/** The reason under a line that only names the failed step. */
function causeBelow(lines: string[], line: string): string | undefined {
  const start = lines.indexOf(line) + 1;
  const below = lines.slice(start, start + MAX_LINES_TO_CAUSE);
  return (
    below.findLast((each) => /^> (?!Run |Get more|Task )/.test(each)) ??
    below.find((each) => !UNINFORMATIVE.test(each) && (TROUBLE.test(each) || /^[A-Z].{30}/.test(each)))
  );
}

/** The one line of a failure's output that best says why, in whatever program's words. */
export function diagnosticOf({ said, commands }: Failure): string | undefined {
  const all = said.split('\n');
  const lines = all.filter((line) => !UNINFORMATIVE.test(line));
  for (const sign of [HEADING, ERROR_LINE, TROUBLE]) {
    const at = lines.findIndex((line) => sign.test(line));
    const line = at < 0 ? undefined : lines[sign === HEADING ? at + 1 : at];
    if (line !== undefined) return (WRAPS_CAUSE.test(line) ? causeBelow(all, line) : undefined) ?? line;
  }
  // A lone program that fails with a line or two has said why.
  const acting = commands.filter((command) => !isScaffolding(command) && !/^(?:head|tail)$/.test(command.program));
  return acting.length === 1 && lines.length <= MAX_TERSE_LINES ? lines.at(-1) : undefined;
}

export const messageOf = (line: string): string => messageInJson(line) ?? line.replace(PREAMBLE, '');

/** The code or exception that a diagnostic goes by, for when its words may not be quoted. */
export const errorNameIn = (line: string): string | undefined =>
  /\b(?:[A-Z]{2,8}\d{3,5}|ERR_[A-Z_]{3,50}|[A-Z][a-z]{1,20}(?:[A-Z][a-z]{1,20}){1,3}(?:Error|Exception))\b/.exec(
    line,
  )?.[0];

/** It tells of a rule or a lack, which will still be there tomorrow, and not of a mishap. */
export const statesConstraint = (message: string): boolean =>
  /\b(?:not (?:allowed|supported|permitted|installed|enabled|configured|available|authori[sz]ed|accessible)|unsupported|incompatible|requires?|required|must|only|forbidden|denied|disabled|no longer|deprecated|ambiguous|at most)\b/i.test(
    message,
  );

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
