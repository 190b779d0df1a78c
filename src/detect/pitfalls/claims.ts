/** Turns one diagnosed failure, with what its session did next, into a claim. */

import type { Cause, Change, Claim, Remedy } from '../../core/kinds/claim.ts';
import { baseName, isAbsolutePath, isOnWindows, systemOf } from '../../core/paths.ts';
import type { FinishedCall } from '../../core/session.ts';
import { projectPath } from '../../shell/folders.ts';
import { unversioned } from '../../shell/tools.ts';
import { hasFailed } from '../work/failed.ts';
import { type Attempt, flagsOf, foldersAbove, isReal, pathsUsedBy, placeOf, usesUtility } from './attempt.ts';
import { type Diagnosis, messageKey } from './causes/diagnosis.ts';
import { bareError, guessesIn } from './causes/index.ts';
import { missOf, STRAY_SHELL } from './causes/paths.ts';
import { asStanding } from './causes/standing.ts';
import { isWorkInProgress } from './classes.ts';
import { quirkNamed } from './quirks/index.ts';
import { type Cure, cureOf } from './remedies/index.ts';
import { hasStrayed, isFolder, realPathOf, type SeenPaths } from './remedies/whereabouts.ts';
import { trial } from './trials.ts';

export interface Hindsight {
  root: string;
  /** The next calls of the same agent, up to the first that was refused. */
  later: FinishedCall[];
  /** Whether any call of the session may have changed a file of this name. */
  isEdited: (name: string) => boolean;
  layout: SeenPaths;
}

/** A claim, with what a finding needs beside it. */
export interface Sighting extends Pick<Diagnosis, 'key' | 'line' | 'failureClass' | 'scope' | 'attempt'> {
  claim: Omit<Claim, 'until'>;
}

function sightingOf(diagnosis: Diagnosis, root: string, more: Partial<Claim> = {}): Sighting {
  const { cause, key, disproof, line, failureClass, scope, attempt } = diagnosis;
  const system = scope === 'global' ? (systemOf(root) ?? 'posix') : undefined;
  const conditional =
    cause.type === 'error' ||
    cause.type === 'standing' ||
    (cause.type === 'quirk' && quirkNamed(cause.quirk)?.conditional === true);
  return {
    key,
    line,
    failureClass,
    scope,
    attempt,
    claim: { cause, system, answers: [key], disproof, conditional, ...more },
  };
}

/** A call that named its own folder made a slip, which says nothing of the shell. */
function strayShell({ line, attempt }: Diagnosis, folder: string, root: string): Sighting | undefined {
  if (attempt?.call.choseFolder) return undefined;
  const cause = { type: 'stray', folder: foldersAbove(folder).at(-1) ?? folder } as const;
  return sightingOf(
    { cause, key: STRAY_SHELL, line, failureClass: 'wrong_directory', scope: 'project', disproof: trial.folderReset },
    root,
  );
}

/** The error holds every word that the remedy adds, or names the option that it drops. */
function isProposed(change: Change, { cause }: Diagnosis, { call }: Attempt): boolean {
  const { output } = call.result;
  if (change.type === 'replacement')
    return output.includes(change.name.slice(change.name.lastIndexOf('/') + 1)) && /did you mean|similar/i.test(output);
  if (change.type === 'steps') return change.steps.every((step) => output.includes(step.replace(/ [-…].*/, '')));
  if (change.type === 'arguments')
    return change.added === '' ? cause.type === 'option' : output.includes(change.added.split(/[ =]/)[0] ?? '');
  return change.type === 'launcher' && change.command.includes(' ') && output.includes(change.command);
}

function pathClaim(diagnosis: Diagnosis, path: string, attempt: Attempt, hindsight: Hindsight): Sighting | undefined {
  const { root, later, layout } = hindsight;
  const miss = missOf({ line: diagnosis.line, suspects: [attempt], byShell: false }, root);
  if (miss && hasStrayed(miss, layout, root)) return strayShell(diagnosis, placeOf(attempt.call, root) ?? '.', root);
  // Removing or staging what is not there says how the work stands. So does a path that was made or removed meanwhile.
  const isAboutWork = /^(?:rm|rmdir|mv|git)\b/.test(attempt.job) || layout.has(path);
  const isElsewhere =
    placeOf(attempt.call, root, attempt.command) === undefined || (isAbsolutePath(path) && !path.startsWith('~'));
  if (isAboutWork || isElsewhere || /[$*"]|^\.$|[\da-f]{8}/.test(path) || (isOnWindows(root) && path.includes(':')))
    return undefined;
  const found = realPathOf(path, later, layout, root);
  // A search of several places, one of which is missing, made no guess at another of them.
  if (found?.remedy.change.type === 'neighbour' && pathsUsedBy(attempt, root).includes(found.remedy.change.name))
    return undefined;
  // It is where it was said to be, as seen from the top of the project.
  if (miss && found?.remedy.change.type === 'replacement' && found.remedy.change.name === miss.operand)
    return strayShell(diagnosis, projectPath(root, miss.folder) ?? '.', root);
  // To list a path is to ask whether it is there.
  if (!found && /^(?:ls|stat|find)$/.test(attempt.job)) return undefined;
  const remedy = found && { ...found.remedy, proposed: isProposed(found.remedy.change, diagnosis, attempt) };
  const answers = [
    ...(remedy ? [diagnosis.key] : []),
    ...(found?.misleading === undefined ? [] : [guessesIn(found.misleading), trial.path(found.misleading)]),
  ];
  return sightingOf(diagnosis, root, { remedy, answers: isFolder(path) ? [...answers, guessesIn(path)] : answers });
}

/** What would show that the remedy is not needed: the job working without it. */
function disproofOf(failed: Attempt, change: Change, root: string): string {
  if (usesUtility(failed)) return trial.exact(failed);
  if (change.type === 'folder') return trial.runIn(failed, placeOf(failed.call, root, failed.command));
  return change.type === 'arguments' ? trial.form(failed) : trial.run(failed);
}

/** What later calls repeat when they use the remedy. */
function trialOf({ remedy: { change }, retry }: Cure, cause: Cause, root: string): string | undefined {
  if (change.type === 'folder') return trial.runIn(retry, change.folder);
  if (change.type === 'replacement') return trial.name(retry, change.name);
  if (change.type === 'launcher' && cause.type === 'script') return trial.runIn(retry, cause.folder);
  if (change.type === 'launcher' && cause.type === 'subcommand') return trial.job(retry.job);
  if (change.type === 'launcher') return trial.program(root, retry.call.tool, retry.command?.words[0] ?? '');
  const option = change.type === 'arguments' && flagsOf(retry).find((flag) => change.added.startsWith(flag));
  return option ? trial.option(root, retry.job, option) : undefined;
}

/** It rests on this project's files or environment, even when what failed is a fact about the machine. */
const isLocal = (change: Change): boolean =>
  change.type === 'launcher'
    ? !/^(?:\/\S+|[\w.-]+)$/.test(change.command)
    : /^(?:folder|variables|steps)$/.test(change.type);

/** One line tells all that a program needs the same of, whatever it says when it lacks that. */
function familyOf(change: Change, failed: Attempt, { failureClass }: Diagnosis, kind?: string): string | undefined {
  const [program] = failed.job.split(' ');
  const starter = unversioned(baseName(failed.launcher[0] ?? failed.program));
  if (change.type === 'launcher' && failureClass === 'import_error') return `modules of ${starter}`;
  if (kind !== undefined) return `${kind} ${change.type === 'replacement' ? 'lookup' : change.type}`;
  // To be kept from the network is one fact, and from a file another. A lock that cannot be taken is such a file.
  if (change.type === 'sandbox')
    return `${program} sandbox ${failureClass === 'state_conflict' ? 'permission_denied' : failureClass}`;
  return change.type === 'folder' ? `${program} ${JSON.stringify(change)}` : undefined;
}

function curedClaim(diagnosis: Diagnosis, failed: Attempt, cure: Cure, root: string): Sighting | undefined {
  const { change } = cure.remedy;
  const { key, kind, line } = diagnosis;
  const place = placeOf(failed.call, root, failed.command);
  if (change.type === 'folder' && change.folder === '.' && diagnosis.failureClass !== 'import_error')
    return place === placeOf(failed.call, root) && !cure.remedy.doubtful
      ? strayShell(diagnosis, place ?? '.', root)
      : undefined;

  // The same call worked after a step, so what the diagnostic named was a passing state.
  const plain = change.type === 'steps' ? bareError(failed, line, root) : undefined;
  const isGeneral =
    kind !== undefined && change.type !== 'arguments' && (change.type !== 'replacement' || change.lookup !== undefined);
  const remedy: Remedy = {
    ...cure.remedy,
    proposed: isProposed(change, diagnosis, failed),
    trial: trialOf(cure, diagnosis.cause, root),
    family: familyOf(change, failed, diagnosis, isGeneral ? kind : undefined),
  };
  const told = plain ?? diagnosis;
  const folder = change.type === 'folder' ? place : undefined;
  return sightingOf({ ...told, scope: isLocal(change) ? 'project' : told.scope }, root, {
    remedy,
    answers: isGeneral ? [key, kind] : [key, told.key, (told.cause.type === 'error' && messageKey(line)) || key],
    ...(told.cause.type === 'error' && {
      cause: { ...told.cause, folder },
      disproof: disproofOf(failed, change, root),
    }),
    ...(told.cause.type === 'name' && folder !== undefined && { conditional: true }),
  });
}

/** The call was sent to a folder of another project. A worktree beside this one is usually named after it. */
function isSentElsewhere({ call }: Attempt, root: string): boolean {
  const { choseFolder, cwd = root } = call;
  const isWorktree = /worktree/i.test(cwd) && (cwd.startsWith(root) || cwd.split('/').includes(baseName(root)));
  return choseFolder === true && placeOf(call, root) === undefined && !isWorktree;
}

export function claimOf(diagnosis: Diagnosis, hindsight: Hindsight): Sighting | undefined {
  const { root, later } = hindsight;
  const { cause, attempt, failureClass } = diagnosis;
  if (diagnosis.scope === 'project' && attempt && isSentElsewhere(attempt, root)) return undefined;
  if (cause.type === 'path' && attempt) return pathClaim(diagnosis, cause.path, attempt, hindsight);
  if (cause.type === 'large' && (isAbsolutePath(cause.path) || /[\da-f]{8}/.test(cause.path))) return undefined;
  if (cause.type === 'error' && cause.exitCode !== undefined) return sightingOf(diagnosis, root);
  const cure = attempt?.call.input.path === undefined ? cureOf(diagnosis, later, root) : undefined;
  // A network that is down mends itself, unless it is the sandbox that cuts it off.
  if (failureClass === 'network_error' && cure?.remedy.change.type !== 'sandbox') return undefined;
  if (attempt && cure) return curedClaim(diagnosis, attempt, cure, root);
  if (cause.type !== 'error' || !attempt) return sightingOf(diagnosis, root);
  const standing = isWorkInProgress(failureClass) ? asStanding(diagnosis, hindsight.isEdited, root) : undefined;
  if (standing) return sightingOf(standing, root);
  // A bare error is worth keeping only if it surely stopped one job of the project's.
  const isSure = hasFailed(attempt.call) && isReal(attempt) && !usesUtility(attempt) && !diagnosis.rivals;
  return isSure ? sightingOf(diagnosis, root) : undefined;
}
