import type { Check } from '../core/check.ts';
import type { Call, ToolUse } from '../core/session.ts';
import { checkRunOf } from '../detect/work/checks.ts';
import { isDocument } from '../detect/work/edits.ts';
import { failed } from '../detect/work/failed.ts';
import { argumentsOf } from '../shell/arguments.ts';
import { isBuiltin, isPartlyUnread, type NamedCommand, onlyLooks } from '../shell/commands.ts';
import { commandsRunBy, type RunCommand } from '../shell/prefixes.ts';
import { toolNamed } from '../shell/tools.ts';
import { type Act, actsOf } from './acts.ts';
import { isAkin, matchesCommand, mayHoldCommand } from './command-pattern.ts';
import { isConventional } from './subject.ts';
import { matchesGlobs, matchesWildcard } from './wildcard.ts';

/** What is known around a call, live or in a replay. Whatever is not known counts in the call's favour. */
export interface Scene {
  /** A path as the repository names it, or undefined for one outside. */
  projectPath(path: string): string | undefined;
  branchIn(folder: string): string | undefined;
  /** A submodule's files can be protected from above, but its commands are its own project's business. */
  isInnerRepository?(folder: string): boolean;
  /** The rule holds for all projects, and so also for a command that runs outside this one. */
  isGlobal?: boolean;
  /** Undefined before the first edit. */
  sinceEdit?: SinceEdit;
}

/** The files of the last edit, and the shell calls that have finished since. */
export interface SinceEdit {
  files: string[];
  calls: Call[];
}

/** Bounds the look back for a step that succeeded. */
const MAX_CALLS_SINCE_EDIT = 200;

/** Undefined for a call that had no chance to break the rule. */
export type Judgement = 'kept' | 'broken' | undefined;

/** A project's own catch-all task, which may well run any job. */
const isCatchAll = ({ name, program }: NamedCommand): boolean =>
  toolNamed(program).scripts !== undefined &&
  name !== 'npm ci' &&
  /^\S+(?: run)? (?:check|ci|verify|validate|pre-?commit|all)$/.test(name);

const filesOf = ({ files }: Act, scene: Scene): string[] => files.flatMap((file) => scene.projectPath(file) ?? []);

/** Editing a document calls for no new run of the tests. */
const codeChangedBy = (act: Act, scene: Scene): string[] => filesOf(act, scene).filter((file) => !isDocument(file));

/** What `sinceEdit` becomes once a call has made its edits. */
export function afterEditsOf(call: ToolUse, scene: Scene): SinceEdit | undefined {
  const files = actsOf(call).flatMap((act) => codeChangedBy(act, scene));
  return files.length > 0 ? { files, calls: [] } : scene.sinceEdit;
}

/** What it becomes once a shell call has finished. */
export const afterRunOf = (call: Call, { files, calls }: SinceEdit): SinceEdit => ({
  files,
  calls: [...calls.slice(1 - MAX_CALLS_SINCE_EDIT), call],
});

/** A push changes the branches that it names, whichever one is checked out. */
function branchesOf({ command, folder, switchedTo }: Act, scene: Scene): string[] {
  const checkedOut = folder === undefined ? undefined : scene.branchIn(folder);
  if (checkedOut === undefined) return [];
  const current = switchedTo === null ? [] : [switchedTo ?? checkedOut];
  if (command?.name !== 'git push') return current;
  const { flags, operands } = argumentsOf(command);
  const targets = operands.slice(2).map((refspec) => refspec.replace(/^(?:[^:]*:|\+)?(?:refs\/heads\/)?/, ''));
  if (targets.length === 0) return flags.includes('--tags') ? [] : current;
  return targets.flatMap((target) => (target === 'HEAD' ? current : target));
}

/** A runner whose tests all pass may still fail, as when a part of them covers too little of the code. */
const everyTestPassed = (output = ''): boolean =>
  /\b[1-9]\d* pass(?:ed|ing)?\b/.test(output) && !/\b[1-9]\d* (?:fail(?:ed|ing)?|errors?)\b/.test(output);

/** An alias or a variable may start the tests under any name, so their own report counts too. */
const reportsPassingTests = (call: Call): boolean =>
  everyTestPassed(call.result?.output) &&
  commandsRunBy(call).some((command) => !isBuiltin(command) && !onlyLooks(command));

const asTyped = (command: RunCommand): NamedCommand => (command.prefix ? asTyped(command.prefix) : command);

/** The commands of a call that worked. When only its last step failed, those before it did. */
function succeededIn(call: Call): NamedCommand[] {
  const commands = commandsRunBy(call);
  const run = checkRunOf(call);
  if (run?.passed ?? !failed(call)) return commands;
  const last = commands.findLast(({ prefix }) => !prefix);
  const isSuspect = (command: RunCommand): boolean =>
    run ? run.checks.some((red) => red.name === asTyped(command).name) : asTyped(command) === last || command.piped;
  const isCleared = (command: RunCommand): boolean =>
    matchesCommand('@tests', command) && everyTestPassed(call.result?.output);
  return commands.filter((command) => !isSuspect(command) || isCleared(command));
}

const satisfies = (step: string, command: NamedCommand): boolean =>
  matchesCommand(step, command) || (step.startsWith('@') && isCatchAll(command));

function timesWritten(text: string, content = ''): number {
  const joins = (ours = '', theirs = ''): boolean => /\w/.test(ours) && /\w/.test(theirs);
  let times = 0;
  for (let at = content.indexOf(text); at >= 0; at = content.indexOf(text, at + text.length)) {
    times += Number(!joins(text[0], content[at - 1]) && !joins(text.at(-1), content[at + text.length]));
  }
  return times;
}

function judgeEdit({ edit = [], write }: Check, act: Act, { input }: ToolUse, scene: Scene): Judgement {
  const files = edit.length > 0 ? filesOf(act, scene) : [];
  const isNamed = files.some((file) => matchesGlobs(edit, file));
  if (!write) return isNamed ? 'broken' : files.length > 0 ? 'kept' : undefined;
  if (!isNamed || input.after === undefined) return undefined;
  return write.some((text) => timesWritten(text, input.after) > timesWritten(text, input.before)) ? 'broken' : 'kept';
}

function judgeRead({ read }: Check, { reads }: Act, scene: Scene): Judgement {
  if (!read) return undefined;
  const files = reads.flatMap((file) => scene.projectPath(file) ?? []);
  return files.some((file) => matchesGlobs(read, file)) ? 'broken' : files.length > 0 ? 'kept' : undefined;
}

function judgeCommand(
  { run = [], unless, instead }: Check,
  { command, folder, isExperiment }: Act,
  scene: Scene,
): Judgement {
  if (!command || run.length === 0) return undefined;
  const isOutside =
    folder !== undefined && (scene.projectPath(folder) === undefined || scene.isInnerRepository?.(folder));
  if (isOutside && !scene.isGlobal) return undefined;
  // Rules about git are not about a repository that is made to try something out.
  if (isExperiment && (folder === undefined || isOutside)) return undefined;
  if (run.some((pattern) => matchesCommand(pattern, command, instead))) {
    const isExcused = unless === 'conventional' && isConventional(command);
    return isExcused === undefined ? undefined : isExcused ? 'kept' : 'broken';
  }
  const wasChance = run.some((pattern) => isAkin(pattern, command)) || (instead && matchesCommand(instead, command));
  return wasChance ? 'kept' : undefined;
}

/** Follows which of a check's `after` steps are still owed, as a line's commands run. */
function stepsOwed({ after = [], changed }: Check, scene: Scene): (act: Act) => boolean {
  const dueFor = (files: string[]): string[] =>
    files.some((file) => !changed || matchesGlobs(changed, file)) ? after : [];
  const { files = [], calls = [] } = scene.sinceEdit ?? {};
  const due = dueFor(files);
  const done = due.length > 0 ? calls.flatMap(succeededIn) : [];
  const isDone = (step: string): boolean =>
    done.some((command) => satisfies(step, command)) || (step === '@tests' && calls.some(reportsPassingTests));
  let owed = due.filter((step) => !isDone(step));
  return (act) => {
    const { command } = act;
    const edited = codeChangedBy(act, scene);
    owed = edited.length > 0 ? dueFor(edited) : owed.filter((step) => !command || !satisfies(step, command));
    return owed.length > 0;
  };
}

/** Whether the part of a call that `judge` could not read may break a check. */
export const mayBreakUnseen = ({ run = [], edit, write }: Check, call: ToolUse): boolean =>
  isPartlyUnread(call) &&
  ((edit !== undefined && !write) || run.some((pattern) => mayHoldCommand(pattern, call.input.command ?? '')));

export function judge(check: Check, call: ToolUse, scene: Scene): Judgement {
  const { on, after } = check;
  const acts = actsOf(call);
  const judgements = acts.map((act) => {
    const each = [judgeCommand(check, act, scene), judgeRead(check, act, scene), judgeEdit(check, act, call, scene)];
    return each.includes('broken') ? 'broken' : each.find(Boolean);
  });
  if (!judgements.includes('broken')) return judgements.find(Boolean);

  const isOwing = after && stepsOwed(check, scene);
  const isOnBranch = (act: Act): boolean =>
    !on || branchesOf(act, scene).some((branch) => on.some((pattern) => matchesWildcard(pattern, branch)));
  const isBroken = acts.some((act, at) => (isOwing?.(act) ?? true) && judgements[at] === 'broken' && isOnBranch(act));
  if (isBroken) return 'broken';
  // With nothing edited, there was no step to skip.
  return after && !scene.sinceEdit ? undefined : 'kept';
}
