import { type Call, type FinishedCall, once } from '../../core/session.ts';
import { unionOf } from '../../core/text.ts';
import { commandsOf, isBuiltin, onlyLooks } from '../../shell/commands.ts';
import { toolNamed } from '../../shell/tools.ts';

/** Patterns for a line of output, each under a sample of it. */
type Signs = Record<string, RegExp>;

const anyOf = (signs: Signs): RegExp => unionOf('m', ...Object.values(signs));

/** The shell, or a program that it names, complains. */
export const COMPLAINTS: Signs = {
  'zsh: no matches found: *.log':
    /^(?:\(eval\)|zsh|(?:\/[\w/]{1,20}\/)?(?:ba|da)?sh):.{0,300}(?:not found|o such file|no matches found|ermission denied|syntax error|parse error|unexpected EOF|bad |read-only|unmatched)/,
  'sed: illegal option -- r':
    /^[\w.-]{1,30}: .{0,300}(?:No such file or directory|(?:illegal|invalid|unrecognized|unknown) option|Permission denied|Operation not permitted|Read-only file system|invalid command code)/,
  'fatal: bad revision': /^(?:fatal|jq: (?:parse )?error)\b/,
  'unknown flag: --short': /^(?:Error: )?unknown (?:flag|shorthand flag|command)\b/,
  "'ls' is not recognized as an internal command": /is not recognized as (?:an internal|(?:a|the) name)/,
};

/** A verdict that no passing run prints. */
export const VERDICTS: Signs = {
  '--- FAIL: TestCart':
    /^[ \t]{0,8}(?:\[[\w:-]{1,30}\] )?(?:--- FAIL|FAIL(?:ED|URES?)?\b|\(fail\)|not ok \d|BUILD FAILED|Build FAILED|Failed! |ERROR task failed)/,
  '2 failed, 9 passed':
    /(?<![\w.-])[1-9]\d{0,5} (?:fail(?:ed|ing|ures?)?(?=[,;.|]| [|(]| in |$)|errors?(?= generated| in \d|, \d| found|\)))/,
  'Tests run: 9, Failures: 2':
    /\b(?:Failures|Errors): [1-9]|BUILD FAILURE|test result: FAILED|\*\* (?:BUILD|TEST) FAILED/,
  'error[E0308]: mismatched types':
    /\berror (?:TS|CS|MSB|NU|NETSDK)\d{3,5}\b|^error\[E\d{4}\]|^error: could not compile|:\d{1,6}(?::\d{1,4})?: (?:fatal )?error\b/,
  'cart.go:4:2: undefined: vat': /^(?:\[[\w:-]{1,30}\] )?(?:vet: )?\S{1,200}\.go:\d{1,6}:\d{1,4}: /,
  'make: *** [all] Error 2':
    /^npm (?:ERR!|error) |ELIFECYCLE|ERR_PNPM_|^make(?:\[\d\])?: \*\*\* |^== Compilation error|^Compilation failed/,
  'curl: (7) Failed to connect':
    /^(?:Aborting commit|CONFLICT \(|GraphQL: |gh: .{1,200}\(HTTP \d|curl: \(\d{1,2}\)|Unknown JSON field|The following paths are ignored)/,
  'error: failed to push some refs':
    /^(?:Cannot connect to the Docker|error: (?:unable to unlink|failed to push|pathspec)|Error: in prepare)/,
};

/** An error that a passing run may also log. */
export const ERRORS: Signs = {
  'panic: index out of range':
    /^(?:│ )?(?:error|Error|ERROR|panic|Parse error|(?:PHP )?Fatal error)(?::| from server| response from| \d{4} )/,
  'Traceback (most recent call last):':
    /^(?:Traceback \(most recent|Exception in thread|\*\* \([A-Z]|An error occurred \()/,
  "KeyError: 'vat'": /^(?:E {3})?[A-Z][\w.]{1,60}(?:Error|Exception)(?: \[\w{1,40}\])?: /,
  'python: No module named pip':
    /^\S{1,200}: No module named |\((?:LoadError|Bundler::\w{1,30})\)$|^go: (?:cannot|go\.mod|updates to)|^pattern \S{1,200}: directory prefix/,
};

const COMPLAINT = anyOf(COMPLAINTS);
const VERDICT = anyOf(VERDICTS);
const ERROR = anyOf(ERRORS);
const PASSED = /^(?:ok\s|PASS\b|OK\b|BUILD SUCCESSFUL)|\b(?:\d+ pass(?:ed|ing)?|0 fail(?:ed|ures)?)\b|BUILD SUCCESS/m;
/** Without one of these, the exit status is that of the program itself. */
const MAY_HIDE_STATUS = /[|;\n]|\$\(/;

/** The output holds the verdict of a check that passed. */
export const showsPass = (output: string): boolean => PASSED.test(output) && !VERDICT.test(output);

/** The shell or a viewer names itself, and something that it was given, when it complains. */
function isOwnComplaint(line: string, call: FinishedCall, isFirst: boolean): boolean {
  const programs = commandsOf(call).map(({ program }) => program);
  const speaker = /^(?:\/[\w/]{1,20}\/)?([^\s:]{1,30}):/.exec(line)?.[1] ?? '';
  if (speaker === 'fatal') return programs.includes('git') && (isFirst || call.result.outcome === 'failed');
  if (programs.includes(speaker) || speaker === '(eval)') return true;
  const typed = call.input.command ?? '';
  if (toolNamed(speaker).kind === 'shell')
    return line.split(': ').some((part, index) => index > 0 && typed.includes(part));
  // Some programs do not sign their complaints, but quote the flag that they refuse.
  const refused = COMPLAINT.test(line) ? /(?<=[\s'"])--?[\w-]+/.exec(line)?.[0] : undefined;
  if (refused && commandsOf(call).some(({ args }) => args.includes(refused))) return true;
  return isFirst && programs.some((program) => /^(?:gh|git|docker|kubectl)$/.test(program)) && !/logs?\b/.test(typed);
}

const showsOnlyContent = (call: FinishedCall): boolean =>
  commandsOf(call).every((command) => isBuiltin(command) || onlyLooks(command));

/** The output without what was merely shown: a log that `cat` printed says nothing about the call. */
export function diagnosticsOf(call: FinishedCall): string {
  const { outcome, output } = call.result;
  if (call.action !== 'run' || !showsOnlyContent(call)) return output;
  const acting = commandsOf(call).filter((command) => !isBuiltin(command));
  if (outcome === 'failed' && (acting.length <= 1 || call.shell === 'powershell')) return output;
  return output
    .split('\n')
    .filter((line, index) => isOwnComplaint(line, call, index === 0))
    .join('\n');
}

const hidesFailure = once((call: FinishedCall): boolean => {
  const { output } = call.result;
  const isSuspect = COMPLAINT.test(output) || VERDICT.test(output);
  if (!isSuspect && !(ERROR.test(output) && MAY_HIDE_STATUS.test(call.input.command ?? ''))) return false;
  const said = diagnosticsOf(call);
  if (VERDICT.test(said)) return true;
  return !PASSED.test(said) && (COMPLAINT.test(said) || (!showsOnlyContent(call) && ERROR.test(said)));
});

/** Whether a call really failed, even when a pipe hid its exit status. A refused call did not run, and did not fail. */
export function hasFailed(call: FinishedCall): boolean {
  if (call.result.outcome !== 'ok') return call.result.outcome === 'failed';
  return call.action === 'run' && hidesFailure(call);
}

const isFinished = (call: Call): call is Call & FinishedCall => call.result !== undefined;

export const failed = (call: Call): boolean => isFinished(call) && hasFailed(call);

export const worked = (call: Call): boolean => call.result?.outcome === 'ok' && !failed(call);

export const wasRefused = ({ result }: Call): boolean =>
  result?.outcome === 'rejected' || result?.outcome === 'blocked';
