import { uniqueBy } from '../../core/collections.ts';
import { baseName } from '../../core/paths.ts';
import { REDACTED } from '../../core/redact.ts';
import { type FinishedCall, once } from '../../core/session.ts';
import { toolNamed } from '../../shell/tools.ts';
import { hasFailed, showsPass } from '../work/failed.ts';
import { type Attempt, acts, attemptsOf, isReal, usesUtility } from './attempt.ts';
import { messageInJson } from './quoting.ts';

/** A line of output that says what went wrong, and the attempts that it may be about. */
export interface Complaint {
  line: string;
  suspects: Attempt[];
  /** The shell said it, and not a program that ran. */
  byShell: boolean;
}

const MAX_COMPLAINTS = 6;
const MAX_TERSE_LINES = 2;
const MAX_LINE_CHARS = 400;

/** Lines that say only that something went wrong, and lines that are no diagnostic at all. */
const UNINFORMATIVE =
  /^(?:hint|warn(?:ing)?\b|npm warn|\[(?:INFO|WARN\w*)\]|note|tip|at |from \S+:\d|raise |File "|Traceback|Require stack|throw |[$#+|^-] |> (?![A-Z])|> Task |\+\S{0,20}:\d|\[…\]|\d+ +\|)|exit(?:ed with)? (?:code|status)|failed with (?:code|status) \d+\.?$|ELIFECYCLE|task failed|^make.{0,4}: \*\*\* \[|^FAILURE: Build failed|BUILD FAIL|A complete log|^npm (?:error|ERR!) (?:code|path|errno|syscall|command|Lifecycle)|failed to push some refs|failed due to the following|See above|RUN_FIRST_FAIL|^#+ Error$|^(?:Found )?\d+ (?:errors?|warnings?)\b|^[=_-]{3}|^(?:error: )?usage: |^FAIL\s+\S*[./]\S*\s|Invalid request\.$|^\S*$/i;
/** How diagnostics begin, whatever the program. */
const ERROR_LINE =
  /^(?:\[[\w:-]{1,30}\] |remote: |│ |E +)?(?:[X✗✘✖×] \w|(?:fatal|error|panic|FTL|FAIL|npm error)\b|ERR_|(?:[\w.]{0,60}(?:Error|Exception)|\w+\.error)(?: \[\w+\])?:|\w+Exception \[|\*\* \(|GraphQL:|gh: |HTTP [45]\d\d|Aborting|Command timed out|(?:failed to|could not|cannot|unable to|unknown|invalid|no such) )|^\S{1,200} ?: (?:fatal )?error\b|^(?:Get|Post|Put|Patch|Delete) "http/i;
const TROUBLE =
  /\b(?:error|cannot|can't|could ?n[o']t|unable|invalid|illegal|bad|unknown|unrecogni[sz]ed|unsupported|unexpected|not (?:found|allowed|supported|permitted|installed|a valid|exist|recognized|defined)|no such|no rule|no \w+(?: \w+)? (?:found|named)|missing|required?s?|must|ha(?:s|ve) to be|denied|refus\w+|forbid\w+|failed|accepts|expected|read-only|timed out|already exists|(?:is|are) ignored|does not \w+)\b/i;
/** It names the step that failed, and leaves the reason to another line. */
const NAMES_ONLY_STEP =
  /^Execution failed for task|^Could not determine the dependencies|failed to run custom build|could not compile|Validation Failed/;
/** A run that passed because it found nothing to test. */
const RAN_NOTHING = /^(?:running 0 tests|no tests ran|No tests? (?:files )?found)|\[no tests to run\]/im;
const MAY_COMPLAIN = new RegExp(
  `${TROUBLE.source}|fatal|FAIL|^[X✗✘✖×] |Exception|\\w+Error|GraphQL|gh: |Aborting|0 tests|no tests`,
  'im',
);
const SENTENCE = /^[A-Z][a-z]+(?: \S+){4,}\.$/;
const SHOWS_CONTENT = / (?:diff|show|logs?|view|blame|grep|describe)\b/;
/** They pass on whatever errors are piped into them. */
const PASSES_ERRORS = /^(?:head|tail|tee|cat)$/;

const speakerOf = (line: string): string => baseName(/^[^\s:]{1,80}(?=:)/.exec(line)?.[0] ?? '');

/** zsh signs as `(eval)` when it runs a line for the agent. */
const isShell = (speaker: string): boolean => speaker === '(eval)' || toolNamed(speaker).kind === 'shell';

/** PowerShell signs with the name of the command that it could not start. */
const isByShell = (line: string): boolean => isShell(speakerOf(line)) || /\bThe term '.+' is not recognized/.test(line);

/** Agents print a banner before each part of a long line. The banners around a line of output show its part. */
function partOf(attempts: Attempt[], lines: string[], index: number): Attempt[] {
  const printedAt = ({ program, args }: Attempt): number =>
    program === 'echo' && args.join('').length > 2 ? lines.indexOf(args.join(' ').trim()) : -1;
  const positions = attempts.map(printedAt);
  const start = positions.findLastIndex((position) => position >= 0 && position < index);
  const end = positions.findIndex((position, at) => at > start && position > index);
  const part = attempts.slice(start + 1, end < 0 ? undefined : end);
  // Errors that were not merged into the output may be printed out of turn.
  return part.some(({ command }) => command?.errors === 'piped') ? part : attempts;
}

/** Those that pass a test, or all if none does. */
function narrowed(attempts: Attempt[], test: (attempt: Attempt) => boolean): Attempt[] {
  return attempts.some(test) ? attempts.filter(test) : attempts;
}

function suspectsOf(line: string, part: Attempt[], isFailure: boolean): Attempt[] {
  const speaker = speakerOf(line);
  const words = new Set(line.split(/[\s:'"`‘’,()=]+/));
  const isNamed = (word: string): boolean => word.length > 1 && words.has(word);
  const holdsNamedWord = ({ args, program, launcher }: Attempt): boolean =>
    [program, ...launcher, ...args].some(isNamed);
  if (isByShell(line)) return narrowed(part, holdsNamedWord);

  const real = part.filter(isReal);
  const speaks = ({ inner }: Attempt): boolean => inner !== undefined && speaker.endsWith(inner.program);
  const speakers = real.filter(speaks);
  if (speakers.length === 0 && !ERROR_LINE.test(line) && !isFailure) return [];
  // What `cat` or `grep` prints may quote any error, so they are suspected only when they sign the line.
  const pool = speakers.length > 0 ? speakers : real.filter((attempt) => !usesUtility(attempt));
  const canSay = (attempt: Attempt): boolean =>
    !SHOWS_CONTENT.test(attempt.job) ||
    isFailure ||
    speakers.length > 0 ||
    speaker === 'fatal' ||
    holdsNamedWord(attempt);
  const isGits = ({ program }: Attempt): boolean => speaker === 'fatal' && program === 'git';
  const isOutermost = ({ command }: Attempt): boolean => !command?.nested;
  return [isGits, holdsNamedWord, acts, isOutermost].reduce((left, test) => narrowed(left, test), pool.filter(canSay));
}

function complaintsOfShell(call: FinishedCall): Complaint[] {
  const { output, outcome } = call.result;
  if (outcome !== 'failed' && !MAY_COMPLAIN.test(output)) return [];
  const attempts = attemptsOf(call);
  // A body that ends without a line break runs into the error after it.
  const printed = output.split(/\n|(?<=\})(?=\w+: )/);
  const lines = printed.map((line) => line.trim().slice(0, MAX_LINE_CHARS));
  const ranNothing = RAN_NOTHING.test(output) && !/[1-9]\d* pass|^ok .*\ds$/m.test(output);
  const isFailure = outcome === 'failed' || hasFailed(call);

  const complaints = lines.flatMap((line, index): Complaint | [] => {
    const isEmptyRun = ranNothing && RAN_NOTHING.test(line);
    const isCode = /^\s{4}|^\S*\d[:-]\s{2}/.test(printed[index] ?? '');
    if (!isEmptyRun && (isCode || UNINFORMATIVE.test(line) || !(ERROR_LINE.test(line) || TROUBLE.test(line))))
      return [];
    const suspects = suspectsOf(line, partOf(attempts, lines, index), isFailure || isEmptyRun);
    return suspects.length > 0 ? { line, suspects, byShell: isByShell(line) } : [];
  });
  const said = lines.filter((line) => !UNINFORMATIVE.test(line));
  // A program that fails with a line or two, or ends on a sentence, has said why, in whatever words.
  const hasSaidWhy = said.length <= MAX_TERSE_LINES || SENTENCE.test(said.at(-1) ?? '');
  const terse = outcome === 'failed' && complaints.length === 0 && hasSaidWhy ? said.slice(-1) : [];
  const isItsOwn = (attempt: Attempt): boolean => acts(attempt) || speakerOf(terse[0] ?? '') === attempt.program;
  const acting = attempts.filter(isReal).length === 1 ? attempts.filter(isItsOwn) : [];
  if (acting.length > 0) complaints.push(...terse.map((line) => ({ line, suspects: acting, byShell: false })));

  const plainness = ({ line, byShell }: Complaint): number =>
    NAMES_ONLY_STEP.test(line) ? -1 : Number(byShell || ERROR_LINE.test(line));
  return uniqueBy(complaints, ({ line }) => line).sort((a, b) => plainness(b) - plainness(a));
}

function complaintsOfTool(call: FinishedCall): Complaint[] {
  const { output, outcome } = call.result;
  const lines = outcome === 'failed' ? (messageInJson(output) ?? output).split('\n') : [];
  return lines
    .map((line) => line.trim().slice(0, MAX_LINE_CHARS))
    .filter((line) => !UNINFORMATIVE.test(line))
    .map((line) => ({ line, suspects: attemptsOf(call), byShell: false }));
}

/** The plainest come first. A pipe may hide the exit status, so the output of any call that ran can hold some. */
export const complaintsOf = once((call: FinishedCall): Complaint[] =>
  (call.action === 'run' ? complaintsOfShell(call) : complaintsOfTool(call)).slice(0, MAX_COMPLAINTS),
);

/** The attempt that a complaint is about, unless different jobs could be meant. */
export const culpritOf = ({ suspects }: Complaint): Attempt | undefined =>
  suspects.every(({ job }) => job === suspects[0]?.job) ? suspects[0] : undefined;

/** Whether an error of this attempt would have shown, in the exit status or in the output. */
function wouldShowFailure({ call, command }: Attempt): boolean {
  if (!command) return true;
  const after = attemptsOf(call).flatMap((attempt) => attempt.command ?? []);
  after.splice(0, after.indexOf(command) + 1);
  if (command.optional) return false;
  if (command.errors === 'shown' || after.length === 0) return true;
  const pipeline = after.slice(0, after.findIndex(({ piped }) => !piped) + 1);
  const isFiltered = command.errors === 'dropped' || pipeline.some(({ program }) => !PASSES_ERRORS.test(program));
  return !isFiltered || showsPass(call.result.output);
}

/** Whether the trace shows that it worked. That the client saw no error is not enough. */
export function hasWorked(attempt: Attempt): boolean {
  const { call, command } = attempt;
  if (call.result.outcome !== 'ok' || hasFailed(call) || !wouldShowFailure(attempt)) return false;
  if (command && call.inBackground) return false;
  return !complaintsOf(call).some(({ suspects }) => suspects.some((suspect) => suspect.command === command));
}

/** The same for two sightings of one diagnostic, whatever their paths, names, numbers and secrets. */
export function signatureOf(line: string, name = ''): string {
  return (name ? line.replaceAll(name, '_') : line)
    .replaceAll(REDACTED, '_')
    .replace(/(?<!\w)(?:'[^']*'|"[^"]*"|`[^`]*`|‘[^’]*’)/g, '_')
    .replace(/\S+(?=: (?:command )?not found)|(?<=command not found: )\S+/, '_')
    .replace(/\S*[\\/]\S*|\S*\d\S*/g, '_')
    .toLowerCase()
    .replace(/\P{L}+/gu, ' ')
    .trim()
    .slice(0, 80);
}
