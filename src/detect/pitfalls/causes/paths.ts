import { distance } from 'fastest-levenshtein';
import type { Family, Remedy } from '../../../core/kinds/gotcha.ts';
import { baseName, isAbsolutePath, parentPath } from '../../../core/paths.ts';
import { type CauseReader, ODDS } from '../cause.ts';
import { signOf } from '../failure.ts';
import { type Hindsight, pathsFoundBy, pathsUsedBy } from '../hindsight.ts';
import { absolutePath, folderOf, foldersAbove, lastingPath, projectPath } from '../places.ts';
import { hasWorked, pathOf, trial } from '../trials.ts';
import { code, folderName } from '../wording.ts';
import { isStray } from './folders.ts';
import { missingOperand } from './operands.ts';

const MAX_SEARCH_CALLS = 6;
const MAX_CALLS_TO_NEIGHBOUR = 4;
/** A shorter name is too common a word to show that a prompt is about it. */
const MAX_COMMON_STEM = 6;

const EXTENSION = /(?<=[^/])\.\w+$/;

const stemOf = (path: string): string => baseName(path).replace(EXTENSION, '').toLowerCase().replace(/[_-]/g, '');
const isFileName = (path: string): boolean => /\.\w+$|file$/.test(baseName(path));
const isTest = (path: string): boolean => /test|spec/i.test(baseName(path));
const folderNameOf = (path: string): string => baseName(parentPath(path));

const LIKENESS = { none: 0, near: 1, moved: 2, respelled: 3 };

/** How surely `real` is what was meant by `guess`. */
function likeness(guess: string, real: string): number {
  const [a, b] = [stemOf(guess), stemOf(real)];
  if (baseName(guess) === baseName(real)) {
    // Every folder may have its own `index.ts`, so the folder above has to match as well.
    const isCommon = /^(?:index|main|mod|lib|init|page|route|readme|package|types|utils|src)$/.test(a);
    return isCommon && folderNameOf(guess) !== folderNameOf(real) ? LIKENESS.none : LIKENESS.moved;
  }
  if (a === b && EXTENSION.test(real) && parentPath(guess) === parentPath(real)) return LIKENESS.respelled;
  if (parentPath(real) === guess.replace(EXTENSION, '') && /^(?:index|mod|init)$/.test(b)) return LIKENESS.respelled;
  if (isTest(guess) !== isTest(real) || isFileName(guess) !== isFileName(real)) return LIKENESS.none;
  const isNear = Math.min(a.length, b.length) > 3 && (a.includes(b) || b.includes(a) || distance(a, b) <= a.length / 4);
  return a === b || (isNear && folderNameOf(guess) === folderNameOf(real)) ? LIKENESS.near : LIKENESS.none;
}

function foundAs(guess: string, real: string): Remedy {
  const name = code(parentPath(real) === parentPath(guess) ? baseName(real) : real);
  const works = trial.path(real);
  // A like name in a folder of the same name elsewhere shows that the folder was misplaced.
  const isSure =
    likeness(guess, real) > LIKENESS.near ||
    (parentPath(real) !== parentPath(guess) && folderNameOf(real) === folderNameOf(guess));
  if (likeness(guess, real) === LIKENESS.near) return { text: `there is ${name}`, loose: !isSure, works };
  return { text: `it is ${name}`, named: `${code(baseName(guess))} is ${name}`, works };
}

function whereItWas(guess: string, root: string, { later }: Hindsight): Remedy | undefined {
  const soon = later.slice(0, MAX_SEARCH_CALLS).filter(({ tool }) => tool !== 'Write');
  const opened = soon.flatMap((call) => pathsUsedBy(call, root));
  const seen = [...opened, ...soon.filter(hasWorked).flatMap((call) => pathsFoundBy(call, root))];
  const candidates = isFileName(guess) ? seen : seen.flatMap((path) => [path, ...foldersAbove(path)]);
  const [real] = candidates
    .filter((path) => likeness(guess, path) > 0)
    .sort((a, b) => likeness(guess, b) - likeness(guess, a));
  if (real !== undefined) return foundAs(guess, real);

  const neighbour = later
    .slice(0, MAX_CALLS_TO_NEIGHBOUR)
    .flatMap((call) => (call.tool === 'Read' ? pathsUsedBy(call, root) : []))
    .find((path) => parentPath(path) === parentPath(guess) && isTest(path) === isTest(guess));
  return neighbour === undefined ? undefined : { text: `${code(baseName(neighbour))} was read instead`, loose: true };
}

function familyOf(path: string, isFile: boolean): Family | undefined {
  if (!isFile) return { key: `folder ${path}`, lead: '', member: '', head: true };
  const folder = parentPath(path);
  return folder === '.'
    ? undefined
    : { key: `folder ${folder}`, lead: `${folderName(folder)} has no`, member: code(baseName(path)) };
}

export const guessedPath: CauseReader = (failure) => {
  const { call, root } = failure;
  const miss = missingOperand(failure);
  // Removing or staging what is not there says how the work stands, and not how the project is laid out.
  if (!miss || /^(?:rm|rmdir|mv|git (?:add|rm|mv))$/.test(miss.culprit?.name ?? '')) return undefined;
  const folder = folderOf(call, root, miss.culprit);
  // Another checkout, or a container, has a layout of its own.
  const isElsewhere =
    projectPath(root, folder) === undefined || /^(?:docker|podman|kubectl|ssh|wsl)$/.test(miss.culprit?.program ?? '');
  const path = isElsewhere ? undefined : lastingPath(root, absolutePath(root, folder, miss.operand));
  if (path === undefined || path === '.' || /[$*]/.test(path)) return undefined;
  const isFile = isFileName(path) || miss.operand === miss.culprit?.words[0];
  const mayBeBranch = miss.culprit?.program === 'git' && (!isFile || /\.\d+$/.test(path));
  if (mayBeBranch) return undefined;
  return {
    key: trial.path(path),
    within: foldersAbove(path).map(trial.path),
    failureClass: 'file_not_found',
    issue: `There is no ${code(isFile ? path : `${path}/`)}`,
    diagnostic: `${path}: ${miss.line}`,
    // `ls` asks whether a folder is there. A search in it, or a `cd`, was sure of it.
    proof:
      !isFile && !isAbsolutePath(path) && /^(?:Grep|cd|grep|rg)$/.test(miss.culprit?.program ?? call.tool)
        ? 'sighting'
        : 'remedy',
    // Every task wants the same few folders and top-level files, and each its own deep ones.
    odds: !isAbsolutePath(path) && (!isFile || !path.includes('/')) ? ODDS.fair : ODDS.low,
    file: isAbsolutePath(path) ? undefined : path,
    // A deep file is named after what the whole project is about.
    cues:
      !path.includes('/') && stemOf(path).length > MAX_COMMON_STEM
        ? [baseName(path).replace(EXTENSION, '')]
        : undefined,
    fails: trial.path(path),
    family: familyOf(path, isFile),
    // A path that the session also used was made or removed along the way.
    holds: (hindsight) => !hindsight.known().has(path) && !isStray(failure, hindsight),
    remedy: (hindsight) => whereItWas(path, root, hindsight),
  };
};

export const oversizedFile: CauseReader = (failure) => {
  const sign = signOf(failure, /^File content \(.{1,30}\) exceeds maximum/);
  const path = sign && pathOf(failure.call, failure.root);
  if (!sign || path === undefined || isAbsolutePath(path) || /[\da-f]{8}/.test(path)) return undefined;
  return {
    key: `large ${path}`,
    failureClass: 'file_too_large',
    issue: `${code(path)} is too large to Read whole (exceeds the token limit)`,
    diagnostic: sign.line,
    advice: 'Grep or `offset` and `limit` work',
    proof: 'sighting',
    odds: ODDS.low,
    selfExplaining: true,
    file: path,
    fails: trial.readWhole(path),
    family: { key: 'large files', lead: 'Read exceeds its token limit on the whole of', member: code(path) },
  };
};
