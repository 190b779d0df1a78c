import { type Call, once } from '../../core/session.ts';
import { checkKindOf, commandsOf, type NamedCommand } from '../../shell/commands.ts';
import { changesFolder } from '../../shell/folders.ts';
import { isFlag } from '../../shell/parse.ts';
import type { CheckKind } from '../../shell/tools.ts';
import { failed } from './failed.ts';
import { looksRed, type Symptom, symptomIn } from './symptom.ts';

export interface CheckCommand {
  name: string;
  kind: CheckKind;
  /** The arguments that narrow it to some files or tests. None means everything. */
  targets: string[];
}

/** The tests, linters and builds of one call. */
export interface CheckRun {
  call: Call;
  /** When it did not pass, only those that may be to blame. */
  checks: CheckCommand[];
  passed: boolean;
  symptom?: Symptom;
}

const EVERYTHING = /^(?:\.|\.\/\.\.\.|run|\d+[ms]?)$/;
/** The check never ran, which says nothing of the code. */
const NOT_RUN =
  /command not found|not recognized as|unknown (?:flag|option|command)|missing script|Command "\S+" not found|\[setup failed\]|no tasks? \S+ |cd: |timed out/i;

function checkOf(command: NamedCommand): CheckCommand | [] {
  const kind = checkKindOf(command);
  const targets = command.rest.filter((arg) => !isFlag(arg) && !EVERYTHING.test(arg));
  return kind && kind !== 'format' ? { name: command.name, kind, targets } : [];
}

function suspectsAmong(checks: CheckCommand[], symptom: Symptom | undefined): CheckCommand[] {
  if (!symptom || symptom.form === 'error') return checks;
  const suspects = checks.filter(({ kind }) => (kind === 'test') === (symptom.form === 'test'));
  return suspects.length > 0 ? suspects : checks;
}

function read(call: Call): CheckRun | undefined {
  const { inBackground, result } = call;
  const hasVerdict = (result?.outcome === 'ok' || result?.outcome === 'failed') && !inBackground;
  if (!hasVerdict) return undefined;
  const commands = commandsOf(call);
  const checks = commands.flatMap(checkOf);
  // With the work stashed, a check speaks of the code as it was before.
  if (checks.length === 0 || commands.some(({ name }) => name.startsWith('git stash'))) return undefined;

  // Only checks that stand alone own the exit status. A pipe hides it, and another program may have set it.
  const standAlone = commands.every((command) => changesFolder(command) || checkKindOf(command));
  const isRed = standAlone ? result.outcome === 'failed' : looksRed(result.output);
  if (standAlone && !isRed) return { call, checks, passed: true };
  if (!isRed && !failed(call)) return NOT_RUN.test(result.output) ? undefined : { call, checks, passed: true };
  const symptom = symptomIn(result.output);
  if (symptom?.form !== 'test' && NOT_RUN.test(result.output)) return undefined;
  return isRed || symptom ? { call, checks: suspectsAmong(checks, symptom), passed: false, symptom } : undefined;
}

const readOnce = once(read);

/** Undefined when the call ran no check, or its result does not tell how the check went. */
export const checkRunOf = (call: Call): CheckRun | undefined => (call.input.command ? readOnce(call) : undefined);

/** Whether `later` runs at least what `earlier` did. */
export function runsAllOf(later: CheckCommand, earlier: CheckCommand): boolean {
  return later.name === earlier.name && later.targets.every((target) => earlier.targets.includes(target));
}
