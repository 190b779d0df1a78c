import { uniqueBy } from '../../core/collections.ts';
import type { FailureClass } from '../../core/failure-class.ts';
import type { Remedy } from '../../core/kinds/gotcha.ts';
import { isEditTool, isSubagentTool } from '../../core/tools.ts';
import { checkKindOf } from '../work/checks.ts';
import { commandsOf, type NamedCommand } from '../work/commands.ts';
import type { Cause } from './cause.ts';
import { classBySigns, isWorkInProgress } from './classes.ts';
import { differenceOf } from './difference.ts';
import type { Failure } from './failure.ts';
import type { Hindsight, PastCall } from './hindsight.ts';
import { isSameCommand, isSameInvocation, keepsOperands, kinshipOf, positionOfProgram } from './kinship.ts';
import { placeOf } from './places.ts';
import { flagsOf, isCosmetic, isScaffolding, isUtility, onlyLooks, setsUpShell, titleOf } from './programs.ts';
import { isRisky, runsDownload } from './risk.ts';
import { hasWorked, trial } from './trials.ts';
import { folderName, spelledOut } from './wording.ts';

/** How a failure ended: by a remedy, by an edit, by itself, or not as far as we can see. */
export type Ending = Remedy | 'edited' | 'passed' | 'open';

const MAX_STEPS = 2;
const MAX_CALLS_TO_EDIT = 3;
/** Commands that make ready for another. */
const PREPARES =
  /^(?:chmod|createdb|open|kill|pkill|taskkill|rm|pyenv|rbenv|make)(?: |$)|[ :.](?:install|ci|sync|restore|deps|get|tidy|fetch|pull|rebase|up|start|launch|boot|build|compile|generate|codegen|migrate|prepare|setup|init|clean|login|refresh|use|use-context|trust|allow|update|config|resolve|lock|gen|db:create|build_runner)\b/;
/** The command was sound and its surroundings were not, so it may be retried with other arguments. */
const ABOUT_SURROUNDINGS = new Set<FailureClass>([
  'auth_error',
  'command_not_found',
  'environment_error',
  'import_error',
  'service_unavailable',
]);

const acts = (command: NamedCommand): boolean =>
  setsUpShell(command) || !(isScaffolding(command) || onlyLooks(command));

const isNewTo = ({ commands }: Failure, command: NamedCommand): boolean =>
  acts(command) && !commands.some((earlier) => isSameCommand(earlier, command));

/** Held back for whatever the call did that is risky, even what the remedy does not mention. */
function vetted(remedy: Remedy, culprit: NamedCommand, kin: NamedCommand, call: PastCall): Remedy {
  const leftSandbox = call.input.options?.dangerouslyDisableSandbox === 'true';
  return {
    ...remedy,
    risky: remedy.risky === true || leftSandbox || isRisky(kin, culprit) || runsDownload(commandsOf(call)),
  };
}

/** Running a check changes nothing, so it readies nothing. */
const onlyChecks = (step: NamedCommand): boolean => /^(?:test|lint)$/.test(checkKindOf(step) ?? '');

/** The error itself named the step. */
const isCalledFor = (step: NamedCommand, said: string): boolean =>
  titleOf(step).includes(' ') &&
  !onlyChecks(step) &&
  ['`', "'", '"', 'un '].some((lead) => said.includes(lead + titleOf(step)));

const mayPrepare = (step: NamedCommand): boolean =>
  /^(?!git$)\w/.test(step.program) && !isUtility(step) && !onlyChecks(step);

function prepares(step: NamedCommand, { culprit, failureClass }: Cause, said: string): boolean {
  const title = titleOf(step);
  if (!culprit || isSameInvocation(step, culprit) || positionOfProgram(culprit, step) !== undefined) return false;
  if (setsUpShell(step) || isCalledFor(step, said)) return true;
  // Any program may start a server, and nothing but git mends the state of a repository.
  if (failureClass === 'service_unavailable' && /[ :](?:dev|serve|server|runserver|run)\b/.test(title)) return true;
  if (step.program === 'git' && !/^(?:git|gh)$/.test(culprit.program)) return false;
  return (
    PREPARES.test([title, ...step.rest.slice(0, 1)].join(' ')) ||
    (step.name === 'git branch' && failureClass === 'state_conflict')
  );
}

/** The steps that stand between a failure and its successful retry, if they look like its preparation. */
function preparation(steps: NamedCommand[], cause: Cause, { said }: Failure): Remedy | undefined {
  return afterSteps(
    steps.filter((step) => prepares(step, cause, said)),
    steps,
  );
}

function afterSteps(told: NamedCommand[], all: NamedCommand[]): Remedy | undefined {
  const distinct = uniqueBy(told, titleOf);
  if (distinct.length === 0 || distinct.length > MAX_STEPS) return undefined;
  const text = `it worked after ${distinct.map((step) => spelledOut(step)).join(' and ')}`;
  return { text, risky: all.some((step) => isRisky(step)), local: true };
}

function changedOptions({ call }: Failure, retry: PastCall): Remedy | undefined {
  const [before = {}, after = {}] = [call.input.options, retry.input.options];
  const turnedOn = (name: string): boolean => after[name] === 'true' && before[name] !== 'true';
  if (turnedOn('dangerouslyDisableSandbox'))
    return { text: 'it worked outside the sandbox', risky: true, sandboxed: true };
  if (retry.tool !== call.tool) return { text: `it worked in the ${retry.tool} tool` };
  if (!call.result.output.includes('timed out')) return undefined;
  if (turnedOn('run_in_background')) return { text: 'it worked in the background' };
  const isLonger = Number(after.timeout) > Number(before.timeout ?? 0);
  return isLonger ? { text: `it worked with a timeout of ${Math.round(Number(after.timeout) / 1000)} s` } : undefined;
}

function changedFolder(
  { call, root }: Failure,
  culprit: NamedCommand,
  retry: PastCall,
  kin: NamedCommand,
): Remedy | undefined {
  const [from, to] = [placeOf(call, root, culprit), placeOf(retry, root, kin)];
  if (from === undefined || to === undefined || from === to || kin.program !== culprit.program) return undefined;
  return { text: `it worked from ${folderName(to)}`, works: trial.runIn(kin, to), local: true };
}

/** The command of a later call that does what the culprit was meant to do. */
function kinAmong(commands: NamedCommand[], culprit: NamedCommand, cause: Cause): NamedCommand | undefined {
  const scored = commands.map((command) => ({ command, kinship: kinshipOf(culprit, command, cause) }));
  return scored.filter(({ kinship }) => kinship > 0).sort((a, b) => b.kinship - a.kinship)[0]?.command;
}

/** Whether a call may have changed the project's files. A subagent may have done anything. */
function edits(call: PastCall): boolean {
  if (isEditTool(call.tool) || isSubagentTool(call.tool)) return true;
  return commandsOf(call).some(
    (command) =>
      command.writes.some((file) => !/^(?:\/dev\/|\/tmp\/|&|\$null)/.test(file)) ||
      (/^(?:sed|perl|patch|git (?:apply|checkout|restore|stash))/.test(command.name) && acts(command)),
  );
}

/** What best explains why `kin` worked. A change to the very word that was blamed outweighs any other. */
function explanation(
  failure: Failure,
  cause: Cause,
  culprit: NamedCommand,
  retry: PastCall,
  kin: NamedCommand,
  steps: NamedCommand[],
): Remedy | undefined {
  const difference = isSameCommand(culprit, kin) ? undefined : differenceOf(culprit, kin, cause);
  const { subject } = cause;
  const holdsSubject = ({ args }: NamedCommand): boolean =>
    subject !== undefined && args.some((arg) => arg.includes(subject));
  const dropsSubject = holdsSubject(culprit) && !holdsSubject(kin);
  if (difference && (dropsSubject || culprit.words[0] !== kin.words[0] || isRisky(kin, culprit))) return difference;
  const isSameJob =
    (cause.failureClass === 'wrong_directory' && culprit.program === kin.program) ||
    (isSameInvocation(culprit, kin) && (keepsOperands(culprit, kin) || ABOUT_SURROUNDINGS.has(cause.failureClass)));
  if (!isSameJob) return difference;
  return (
    changedFolder(failure, culprit, retry, kin) ??
    changedOptions(failure, retry) ??
    preparation(steps, cause, failure) ??
    difference
  );
}

/**
 * The same program, run another way, from another folder or in a prepared shell. That mends what was missing around
 * it whatever was edited meanwhile, as when `uv run pytest` first has to get through some red tests.
 */
function changedSetting(failure: Failure, cause: Cause, call: PastCall): Remedy | undefined {
  const { culprit, failureClass } = cause;
  if (!culprit || !/^(?:command_not_found|import_error|wrong_directory)$/.test(failureClass)) return undefined;
  const commands = commandsOf(call);
  const kin = kinAmong(commands, culprit, cause);
  if (!kin) return undefined;
  const setup = commands.slice(0, commands.indexOf(kin)).filter((step) => setsUpShell(step) && isNewTo(failure, step));
  const runsOtherwise = positionOfProgram(culprit, kin) !== undefined;
  const remedy = runsOtherwise
    ? differenceOf(culprit, kin, cause)
    : isSameInvocation(culprit, kin) &&
      (changedFolder(failure, culprit, call, kin) ?? preparation(setup, cause, failure));
  return remedy ? vetted(remedy, culprit, kin, call) : undefined;
}

const worksIn = (calls: PastCall[], command: NamedCommand): boolean =>
  calls.some((call) => hasWorked(call) && commandsOf(call).some((other) => isSameCommand(command, other)));

/** A call that failed only on unfinished work has got past an error that came before the code was even tried. */
function reachedTheCode({ looksLike }: Failure, { diagnostic }: Cause, { result }: PastCall): boolean {
  return (
    !isWorkInProgress(looksLike) && !result.output.includes(diagnostic) && isWorkInProgress(classBySigns(result.output))
  );
}

/** An edit straight after a failure suggests that the files were at fault. */
export const ledToEdit = ({ later }: Hindsight): boolean => later.slice(0, MAX_CALLS_TO_EDIT).some(edits);

/** Whether the very same line was run again, and met the very same error. */
export const failedAgain = ({ typed }: Failure, { diagnostic }: Cause, { later }: Hindsight): boolean =>
  typed !== '' && later.some(({ input, result }) => input.command === typed && result.output.includes(diagnostic));

/** Finds the first later call that did the culprit's job and worked, and says what was different about it. */
export function endingOf(failure: Failure, cause: Cause, { later, distant }: Hindsight): Ending {
  const { culprit } = cause;
  if (!culprit) return 'open';
  const steps: NamedCommand[] = [];

  // An edit explains a changed result as well as a changed call does, unless the code cannot have been at fault.
  const isBeyondEdits = cause.proof === 'sighting' || /^(?:auth_error|service_unavailable)$/.test(cause.failureClass);
  let edited = false;

  const isRetried = later.some(
    (call) => hasWorked(call) && commandsOf(call).some((command) => isSameInvocation(culprit, command)),
  );
  const isRepeated = worksIn(later, culprit);
  // `helm dependency build chart` shares an operand with `helm template chart`, but only clears the way for it.
  const isStep = (command: NamedCommand): boolean =>
    (isRetried && prepares(command, cause, failure.said)) ||
    (isRepeated &&
      cause.subject === undefined &&
      flagsOf(culprit).some((flag) => !isCosmetic(flag) && !command.args.some((arg) => arg.startsWith(flag))));
  // The other commands of the failed line had their own jobs.
  const isBystander = (command: NamedCommand): boolean =>
    !isSameInvocation(culprit, command) && failure.commands.some((earlier) => isSameInvocation(earlier, command));

  for (const call of later) {
    const commands = commandsOf(call);
    const tries = hasWorked(call)
      ? commands
      : commands.filter(
          (command) =>
            !edited &&
            reachedTheCode(failure, cause, call) &&
            !isSameCommand(culprit, command) &&
            worksIn([...later, ...distant], command),
        );
    const kin = kinAmong(
      tries.filter((command) => !isStep(command) && !isBystander(command)),
      culprit,
      cause,
    );
    steps.push(
      ...commands
        .slice(0, kin && commands.indexOf(kin))
        .filter((command) => isNewTo(failure, command) && (hasWorked(call) || setsUpShell(command))),
    );
    if (!kin) {
      edited ||= edits(call);
      continue;
    }
    const options = changedOptions(failure, call);
    if (options?.risky) return options;
    if (edited && !isBeyondEdits) return changedSetting(failure, cause, call) ?? 'edited';
    const remedy = explanation(failure, cause, culprit, call, kin, steps);
    if (remedy) return vetted(remedy, culprit, kin, call);
    if (!isSameCommand(culprit, kin)) continue;
    if (edited) return 'edited';
    // Nothing but these steps came between, though nothing shows that they were meant for it.
    const between = afterSteps(steps.filter(mayPrepare), steps);
    return between && !cause.needsRemedy && cause.proof === 'remedy' ? { ...between, loose: true } : 'passed';
  }
  return (
    distant
      .filter(hasWorked)
      .map((call) => changedSetting(failure, cause, call))
      .find(Boolean) ?? 'open'
  );
}
