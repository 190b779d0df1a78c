import { isAbsolutePath, portablePath } from '../../../core/paths.ts';
import { commandsOf } from '../../work/commands.ts';
import { type CauseReader, ODDS } from '../cause.ts';
import { type Failure, signOf, suspectsOf } from '../failure.ts';
import type { Hindsight, PastCall } from '../hindsight.ts';
import { changesFolder, folderOf, foldersAbove, placeOf, projectPath } from '../places.ts';
import { hasWorked, trial } from '../trials.ts';
import { code, folderName } from '../wording.ts';
import { missingOperand } from './operands.ts';

interface RelativeMiss {
  path: string;
  folder: string;
  /** The same folder, as the project knows it. */
  place: string | undefined;
  /** The path starts with the folders that the shell is already in: `cd web` while in `web`. */
  isDoubled: boolean;
  isCd: boolean;
  line: string;
}

function relativeMiss(failure: Failure): RelativeMiss | undefined {
  const miss = missingOperand(failure);
  if (!miss || isAbsolutePath(miss.operand)) return undefined;
  const { call, root } = failure;
  const path = portablePath(miss.operand);
  const folder = folderOf(call, root, miss.culprit);
  const isDoubled =
    folder !== portablePath(root) && [path, ...foldersAbove(path)].some((start) => folder.endsWith(`/${start}`));
  const isCd = miss.culprit !== undefined && changesFolder(miss.culprit);
  return { path, folder, place: projectPath(root, folder), isDoubled, isCd, line: miss.line };
}

/** Whether a relative path was right for another folder than the one that the shell was in. */
export function isStray(failure: Failure, { known, visited, later }: Hindsight): boolean {
  const miss = relativeMiss(failure);
  if (miss?.place === undefined) return miss?.isDoubled ?? false;
  const { path, folder, place, isDoubled, isCd } = miss;
  const [first = ''] = path.split('/');
  const has = (parent: string, name: string): boolean => known().has(portablePath(`${parent}/${name}`));
  // Calls made side by side are all recorded with the folder of the first, whose `cd` the second then repeats.
  if (has(place, path)) return isCd && visited().has(portablePath(`${place}/${path}`));

  const others = ['.', ...visited()].filter((other) => other !== place);
  if (others.some((other) => has(other, path))) return true;
  if (!has(place, first) && (isDoubled || others.some((other) => has(other, first)))) return true;
  const isRightElsewhere = (call: PastCall): boolean =>
    commandsOf(call).some((command) => command.args.includes(path) && folderOf(call, failure.root, command) !== folder);
  return place !== '.' && later.filter(hasWorked).some(isRightElsewhere);
}

export const strayShell: CauseReader = (failure) => {
  const miss = relativeMiss(failure);
  if (!miss) return undefined;
  const isAway = miss.place !== undefined && miss.place !== '.';
  return {
    key: 'stray shell',
    failureClass: 'wrong_directory',
    issue: `The shell keeps its folder after a \`cd\`${isAway ? ` (such as ${folderName(miss.place ?? '')})` : ''}, so relative paths then fail`,
    diagnostic: miss.line,
    advice: 'absolute paths or a `cd` to the repo root work',
    proof: 'sighting',
    odds: ODDS.high,
    unsure: !isAway && !miss.isDoubled,
    holds: (hindsight) => isStray(failure, hindsight),
    remedy: () => undefined,
  };
};

/** What a tool needs to find in its folder, and how it says that it did not. */
const MANIFESTS: [string, RegExp][] = [
  [
    'go.mod',
    /go\.mod file not found|cannot find main module|directory prefix \. does not contain (?:main module|modules listed)/,
  ],
  ['Cargo.toml', /could not find `Cargo\.toml`/],
  [
    'package.json',
    /ENOENT.{0,300}package\.json'$|ERR_PNPM_NO_(?:IMPORTER_MANIFEST_FOUND|PKG_MANIFEST)|(?:Couldn't|could not) find a package\.json/m,
  ],
  ['pyproject.toml', /No `pyproject\.toml` found|could not find a pyproject\.toml/],
  ['pom.xml', /there is no POM in this directory/],
  ['settings.gradle', /does not contain a Gradle build/],
  ['Gemfile', /Could not locate Gemfile/],
  ['composer.json', /could not find a composer\.json/],
  ['mix.exs', /Could not find a Mix\.Project/],
  ['pubspec.yaml', /No pubspec\.yaml file found|Found no `pubspec\.yaml`/],
  ['Package.swift', /Could not find Package\.swift/],
  ['*.xcodeproj', /does not contain an Xcode project/],
  ['*.csproj', /MSB1003|Couldn't find a project to run/],
  ['Makefile', /No targets specified and no makefile found/],
  ['CMakeLists.txt', /does not appear to contain CMakeLists\.txt/],
  ['compose.yaml', /no configuration file provided: not found/],
  ['*.tf', /Error: No configuration files/],
  ['.git', /^fatal: not a git repository \(or any/m],
];

export const missingManifest: CauseReader = (failure) => {
  const [manifest, pattern] = MANIFESTS.find(([, sign]) => sign.test(failure.said)) ?? [];
  const sign = pattern && signOf(failure, pattern);
  if (!manifest || !sign) return undefined;
  const suspects = manifest === '.git' ? failure.commands : suspectsOf(failure);
  const culprit = suspects.find(
    ({ program }) => (program === 'git') === (manifest === '.git') && !program.endsWith('fmt'),
  );
  const place = culprit && placeOf(failure.call, failure.root, culprit);
  if (!culprit || place === undefined) return undefined;
  return {
    key: `manifest ${manifest} in ${place}`,
    failureClass: 'wrong_directory',
    issue: `${code(culprit.program)} finds no ${code(manifest)} in ${folderName(place)}`,
    diagnostic: sign.line,
    // Anywhere else, the shell has most likely strayed.
    proof: place === '.' ? 'sighting' : 'recurrence',
    odds: place === '.' ? ODDS.high : ODDS.low,
    culprit,
    fails: trial.exact(culprit, place),
  };
};
