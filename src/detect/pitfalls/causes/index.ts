import { unique, uniqueBy } from '../../../core/collections.ts';
import type { FailureClass } from '../../../core/failure-class.ts';
import type { FinishedCall } from '../../../core/session.ts';
import { diagnosticsOf, hasFailed } from '../../work/failed.ts';
import {
  type Attempt,
  acts,
  attemptsOf,
  foldersAbove,
  isFleeting,
  isReal,
  starterOf,
  titleAsTyped,
  usesUtility,
} from '../attempt.ts';
import { classBySigns } from '../classes.ts';
import { type Complaint, complaintsOf } from '../complaints.ts';
import { type MetQuirk, quirksMetBy } from '../quirks/index.ts';
import { quoted } from '../quoting.ts';
import { trial } from '../trials.ts';
import { type CauseReader, type Diagnosis, errorKey, messageKey } from './diagnosis.ts';
import { ignoredPath, largeFile, mayHaveStrayed, missingPath, missOf, noRepository, STRAY_SHELL } from './paths.ts';
import { missingProgram } from './program.ts';
import { refusedName, refusedOption } from './refused.ts';
import { standingKey } from './standing.ts';

/** A hook's or rule's refusal that the client reported as an ordinary error. Our own carry a lesson's tag. */
export const REFUSAL =
  /\[#\d+\]|\b(?:blocked|denied|refused|rejected) by (?:\S+ ){0,3}(?:hook|policy|rule|guard)|^BLOCKED\b/im;

/** A refusal is all of a call's output. Further on, the same words are content. */
const REFUSAL_CHARS = 300;

/** The first reader that finds a cause in a line of error wins. A new cause gets its sentence in `../words.ts`. */
const READERS: CauseReader[] = [
  missingProgram,
  ignoredPath,
  largeFile,
  noRepository,
  refusedOption,
  missingPath,
  refusedName,
];

function fromQuirk({ quirk, subject, line }: MetQuirk, root: string): Diagnosis {
  const { name, failureClass = 'shell_error', scope = 'global' } = quirk;
  const cause = { type: 'quirk', quirk: name, subject } as const;
  return { cause, key: name, line, failureClass, scope, disproof: trial.quirk(root, name) };
}

/** What is left to say of a failure whose diagnostic names nothing that the attempt holds. */
export function bareError(attempt: Attempt, line: string, root: string): Diagnosis {
  return {
    cause: { type: 'error', command: titleAsTyped(attempt), quote: quoted(line, root) },
    key: errorKey(attempt, line),
    line,
    failureClass: classBySigns(diagnosticsOf(attempt.call)) ?? classBySigns(line) ?? 'other_error',
    scope: 'project',
    attempt,
    disproof: trial.job(attempt.job),
  };
}

/** Where several commands of one program could be meant, the last stands for them all and only the program is named. */
function unexplained({ line, suspects }: Complaint, root: string): Diagnosis | [] {
  const attempt = suspects.at(-1);
  if (!attempt || suspects.some(({ program }) => program !== attempt.program)) return [];
  const rivals = suspects.filter(({ job }) => job !== attempt.job);
  const error = bareError(attempt, line, root);
  return rivals.length === 0
    ? error
    : { ...error, rivals, cause: { type: 'error', command: starterOf(attempt), quote: quoted(line, root) } };
}

/** The system's own words, which a script may pass on without the status. */
const BY_SANDBOX = /operation not permitted|read-only file system/i;

/** A command that ran ends with an exit status or a timeout. An error with neither may be a hook's, in its own words. */
const mayBeRefusal = ({ action, result: { outcome, exitCode, output } }: FinishedCall): boolean =>
  action === 'run' &&
  outcome === 'failed' &&
  exitCode === undefined &&
  classBySigns(output) !== 'timeout_error' &&
  !BY_SANDBOX.test(output);

/** A lone program that printed its results, and no error, and still exited with a failure's status. From one that only looks, that is its answer. */
function silentExit(call: FinishedCall): Diagnosis[] {
  const { exitCode, output } = call.result;
  const [attempt, ...others] = exitCode === undefined ? [] : attemptsOf(call).filter(isReal);
  if (
    !attempt ||
    others.length > 0 ||
    usesUtility(attempt) ||
    !acts(attempt) ||
    isFleeting(attempt) ||
    classBySigns(output) ||
    /fail|\berror\b/i.test(output)
  )
    return [];
  const cause = { type: 'error', command: titleAsTyped(attempt), exitCode } as const;
  const common = { line: `Exit code ${exitCode}`, failureClass: 'other_error', scope: 'project' } as const;
  return [{ ...common, cause, key: `exit ${attempt.job} ${exitCode}`, attempt, disproof: trial.job(attempt.job) }];
}

/** What explains a call's complaints, as far as the call alone shows. Each job gets one explanation at most. */
export function diagnose(call: FinishedCall, root: string, isNoise?: (line: string) => boolean): Diagnosis[] {
  const { outcome, output } = call.result;
  const hasRun = outcome === 'ok' || outcome === 'failed';
  if (!hasRun || output === '' || call.action === 'edit' || REFUSAL.test(output.slice(0, REFUSAL_CHARS))) return [];
  const quirks = quirksMetBy(call, root);
  // A quirk explains the errors that follow from it: a mangled path is not a guessed path.
  if (quirks.length > 0) return quirks.map((met) => fromQuirk(met, root));

  const complaints = complaintsOf(call).filter(({ line }) => !isNoise?.(line));
  if (complaints.length === 0) return silentExit(call);
  const named = complaints.flatMap((complaint) => READERS.map((read) => read(complaint, root)).find(Boolean) ?? []);
  const bare = (mayBeRefusal(call) ? [] : complaints)
    .flatMap((complaint) => unexplained(complaint, root))
    .filter(({ attempt }) => !named.some((other) => other.attempt?.job === attempt?.job));
  const lasting = [...named, ...bare].filter(({ attempt }) => !attempt || !isFleeting(attempt));
  return uniqueBy(lasting, ({ attempt, cause, key }) => (cause.type === 'path' ? key : attempt?.job));
}

export const guessesIn = (folder: string): string => `guesses in ${folder}`;

function keysOf({ key, kind, cause, attempt, line }: Diagnosis, root: string): string[] {
  if (!attempt) return [key];
  if (cause.type === 'path') {
    const miss = missOf({ line, suspects: [attempt], byShell: false }, root);
    const stray = miss && mayHaveStrayed(miss, root) ? [STRAY_SHELL] : [];
    return [key, ...stray, ...foldersAbove(cause.path).map(guessesIn)];
  }
  // An earlier session may have taken another of these lines for the diagnostic.
  const own = complaintsOf(attempt.call).filter(({ suspects }) => suspects.includes(attempt));
  const others = own.flatMap((other) => [errorKey(attempt, other.line), standingKey(attempt, other.line) ?? key]);
  return unique([key, kind ?? key, ...others, messageKey(line) ?? key]);
}

/** For each failure of a call, the keys under which a lesson that answers it would be found, the closest first. */
export const answerKeysOf = (call: FinishedCall, root: string, diagnoses = diagnose(call, root)): string[][] =>
  diagnoses.map((diagnosis) => keysOf(diagnosis, root));

/** The class of any failure, pitfall or not. Undefined for a call that worked, or whose output shows no class. */
export function classify(
  call: FinishedCall,
  root = call.cwd ?? '/',
  diagnoses?: Diagnosis[],
): FailureClass | undefined {
  if (!hasFailed(call)) return undefined;
  const named = (diagnoses ?? diagnose(call, root)).find(({ cause }) => cause.type !== 'error');
  return named?.failureClass ?? classBySigns(diagnosticsOf(call));
}
