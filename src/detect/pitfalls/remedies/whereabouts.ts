/** What the rest of a session shows of a path that was not found: where it is, or that the shell had strayed. */

import type { Remedy } from '../../../core/kinds/claim.ts';
import { baseName, isAbsolutePath, parentPath, portablePath } from '../../../core/paths.ts';
import { remembering } from '../../../core/remembering.ts';
import { type Course, type FinishedCall, pastCallsIn } from '../../../core/session.ts';
import { distinct, grouped, type Look, listOf } from '../../../core/views.ts';
import { absolutePath, changesFolder, projectPath } from '../../../shell/folders.ts';
import { attemptsOf, foldersAbove, lastingPath, pathsUsedBy, placeOf } from '../attempt.ts';
import type { Miss } from '../causes/paths.ts';
import { hasWorked } from '../complaints.ts';
import { trial } from '../trials.ts';
import { areAlike } from './difference.ts';

const SEARCH_CALLS = 6;
const IN_TESTS = /(?:^|\/)(?:tests?|__tests__)\//;
const EXTENSION = /(?<=[^/])\.\w+$/;
/** Any folder may have its own file of such a name. */
const COMMON_STEM = /^(?:index|main|mod|lib|__init__|page|route|readme|package|types|utils|src|config)$/i;

/** The layout of a project as one session saw it. */
export interface SeenPaths {
  /** Whether it opened, listed or worked in a file or folder. */
  has(path: string): boolean;
  /** The folders that its shell was in. */
  visited(): string[];
  /** The only one of its paths that is surely what a guess meant. */
  onlyOneLike(guess: string): string | undefined;
}

/** The paths that a search for names printed. */
function pathsFoundBy(call: FinishedCall, root: string): string[] {
  const isSearch = call.action === 'find' || call.action === 'search';
  if (!isSearch && !/\b(?:find|grep|rg|ls-files) /.test(call.input.command ?? '')) return [];
  return call.result.output
    .split('\n')
    .flatMap((line) => /^(?:[A-Z]:)?[\w.@-]*(?:[/\\][\w.@-]+)+\.\w+(?=$|:\d)/.exec(line) ?? [])
    .flatMap((path) => lastingPath(root, absolutePath(root, call.cwd ?? root, path)) ?? []);
}

const pathsOpenedBy = (call: FinishedCall, root: string): string[] =>
  attemptsOf(call).flatMap((attempt) => (hasWorked(attempt) ? pathsUsedBy(attempt, root) : []));

const visitedIn = distinct(listOf(pastCallsIn, (call, { place }) => placeOf(call, place.root)));
const metIn = distinct(
  listOf(pastCallsIn, (call, { place: { root } }) =>
    [placeOf(call, root) ?? [], pathsOpenedBy(call, root), pathsFoundBy(call, root)].flat(),
  ),
);
const seenIn = grouped(
  listOf(metIn, (path) => [path, ...foldersAbove(path)]),
  (path) => path,
);
const MAX_GUESSES = 500;
/** A view for each guess. */
const pathsLike = remembering(
  (guess) =>
    listOf(
      (session: Course) => seenIn(session).firsts,
      (path) => (likeness(guess, path) === 2 ? path : undefined),
    ),
  MAX_GUESSES,
);

function hasSeen(session: Course): (path: string) => boolean {
  const { groups } = seenIn(session);
  return (path) => groups.has(path);
}

const foldersVisited = (session: Course) => (): string => JSON.stringify(visitedIn(session));

const onlyOneLike =
  (session: Course) =>
  (guess: string): string | undefined => {
    const alike = pathsLike(guess)(session);
    return alike.length === 1 ? alike[0] : undefined;
  };

export const layoutIn = (look: Pick<Look<Course, unknown>, 'ask'>): SeenPaths => ({
  has: (path) => look.ask(hasSeen, path),
  visited: () => JSON.parse(look.ask(foldersVisited, undefined)),
  onlyOneLike: (guess) => look.ask(onlyOneLike, guess),
});

/** Whether a relative path was right for another folder than the one that the shell was in. */
export function hasStrayed({ operand, folder, attempt }: Miss, paths: SeenPaths, root: string): boolean {
  if (isAbsolutePath(operand)) return false;
  const path = portablePath(operand);
  const place = projectPath(root, folder);
  if (place === undefined) return false;
  const isDoubled = place !== '.' && [path, ...foldersAbove(path)].some((start) => folder?.endsWith(`/${start}`));
  const [first = ''] = path.split('/');
  const has = (parent: string, name: string): boolean => paths.has(portablePath(`${parent}/${name}`));
  // Calls made side by side are all recorded with the folder of the first, whose `cd` the second then repeats.
  if (has(place, path)) return attempt.command !== undefined && changesFolder(attempt.command);
  // A line that began with a `cd` of its own was where it meant to be.
  if (placeOf(attempt.call, root) !== place) return false;
  const others = ['.', ...paths.visited()].filter((other) => other !== place);
  return (
    others.some((other) => has(other, path)) ||
    (!has(place, first) && (isDoubled || others.some((other) => has(other, first))))
  );
}

export const isFolder = (path: string): boolean => !/\.\w+$|file$/.test(baseName(path));

const stemOf = (path: string): string => baseName(path).replace(EXTENSION, '');
const isTest = (path: string): boolean => /test|spec/i.test(baseName(path));

/** How surely `real` is what was meant by `guess`: 2 for sure, 1 for maybe. */
function likeness(guess: string, real: string): number {
  const isBeside = parentPath(guess) === parentPath(real);
  if (guess === real || /(?:^|\/)(?:node_modules|\.venv|dist|target)\//.test(`${guess} ${real}`)) return 0;
  // Tests mirror the folders of the code that they test.
  if (IN_TESTS.test(real) && !/test|spec/i.test(guess)) return 0;
  if (baseName(guess) === baseName(real))
    return COMMON_STEM.test(stemOf(guess)) && baseName(parentPath(guess)) !== baseName(parentPath(real)) ? 0 : 2;
  if (!EXTENSION.test(guess) || !EXTENSION.test(real) || isTest(guess) !== isTest(real)) return 0;
  if (isBeside && stemOf(guess) === stemOf(real) && areAlike(baseName(guess), baseName(real))) return 2;
  if (parentPath(real) === guess.replace(EXTENSION, '') && COMMON_STEM.test(stemOf(real))) return 2;
  return Number(isBeside && areAlike(stemOf(guess), stemOf(real)));
}

function bestMatch(guess: string, paths: string[]): string | undefined {
  return paths
    .filter(
      (path) => likeness(guess, path) > 0 && (isAbsolutePath(path) === isAbsolutePath(guess) || path === `~/${guess}`),
    )
    .sort((a, b) => likeness(guess, b) - likeness(guess, a))[0];
}

/** A real path, and the folder in which the same mistake would make other guesses miss. */
export interface Whereabouts {
  remedy: Remedy;
  misleading?: string;
}

/** Guesses go wrong alike: by the folders that they start with, or by what follows the name, as `.ts` for `.tsx`. */
function mistakeIn(guess: string, real: string, paths: SeenPaths): { family: string; misleading?: string } {
  if (baseName(guess) !== baseName(real)) {
    const folder = parentPath(guess);
    return { family: `in ${folder} end with ${real.slice(guess.replace(EXTENSION, '').length)}`, misleading: folder };
  }
  let [from, to] = [guess, real];
  while (baseName(from) === baseName(to) && from !== '.' && to !== '.') [from, to] = [parentPath(from), parentPath(to)];
  const misleading = foldersAbove(guess).findLast((folder) => folder.length >= from.length && !paths.has(folder));
  return { family: `from ${from} to ${to}`, misleading };
}

/** The path that was meant by a guessed one: what the agent's next calls found, or the session's only one like it. */
export function realPathOf(
  guess: string,
  later: FinishedCall[],
  paths: SeenPaths,
  root: string,
): Whereabouts | undefined {
  const soon = later.slice(0, SEARCH_CALLS).filter(({ action, isWholeFile }) => !(action === 'edit' && isWholeFile));
  const opened = soon.flatMap((call) => pathsOpenedBy(call, root));
  const seen = [...opened, ...soon.flatMap((call) => pathsFoundBy(call, root))];
  const real =
    bestMatch(guess, EXTENSION.test(guess) ? seen : seen.flatMap((path) => [path, ...foldersAbove(path)])) ??
    bestMatch(guess, [paths.onlyOneLike(guess) ?? []].flat());
  if (real === undefined) return undefined;
  if (likeness(guess, real) < 2)
    return { remedy: { change: { type: 'neighbour', name: real }, family: `beside ${real}`, trial: trial.path(real) } };
  const { family, misleading } = mistakeIn(guess, real, paths);
  return { remedy: { change: { type: 'replacement', name: real }, family, trial: trial.path(real) }, misleading };
}
