import * as fs from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { readText, statOf } from '../home/files.ts';
import { PACKAGE_ROOT, VERSION } from '../home/package.ts';
import type { Home } from '../home/paths.ts';
import type { SetupStep } from './change.ts';
import { servicePaths } from './installation.ts';

/** Where `npx`, `pnpm dlx` and `bunx` keep what they run. */
const THROWAWAY = /\/(?:_npx|dlx|bunx-[^/]*)\//;

export const entryIn = (root: string): string => join(root, 'dist/cli/main.js');

/** The packages that the service may run, best first. Running the installed one lets it follow upgrades. */
export const packageRoots = (home: Home): string[] => [
  ...(THROWAWAY.test(PACKAGE_ROOT) ? [] : [PACKAGE_ROOT]),
  servicePaths(home).copy,
];

/** Differs once the package has been upgraded, rebuilt or removed. */
export function packageStamp(root = PACKAGE_ROOT): string {
  const stats = statOf(entryIn(root));
  return `${VERSION} ${stats?.ino} ${stats?.mtimeMs}`;
}

/** Where Node would look for a package that the one in `folder` imports, nearest first. */
function placesFor(name: string, folder: string): string[] {
  const further = dirname(folder) === folder ? [] : placesFor(name, dirname(folder));
  return [join(folder, 'node_modules', name), ...further];
}

function dependenciesOf(folder: string): [name: string, folder: string][] {
  const manifest: Record<string, object | undefined> = JSON.parse(readText(join(folder, 'package.json')) ?? '{}');
  const names = Object.keys({
    ...manifest.dependencies,
    ...manifest.optionalDependencies,
    ...manifest.peerDependencies,
  });
  return names.flatMap((name) => {
    const found = placesFor(name, folder).find((place) => statOf(join(place, 'package.json')));
    return found ? [[name, fs.realpathSync(found)]] : [];
  });
}

/** The source of each folder under `target`, so that every import resolves as it does now under any package manager. */
function layoutIn(target: string): Map<string, string> {
  const layout = new Map([[target, PACKAGE_ROOT]]);
  for (const [place, source] of layout) {
    for (const [name, dependency] of dependenciesOf(source)) {
      const visible = placesFor(name, place).find((candidate) => layout.has(candidate));
      if (!visible) layout.set(join(target, 'node_modules', name), dependency);
      else if (layout.get(visible) !== dependency) layout.set(join(place, 'node_modules', name), dependency);
    }
  }
  return layout;
}

/** Hard links take no room, and outlive the original. */
function linkOrCopy(source: string, target: string): void {
  try {
    fs.linkSync(source, target);
  } catch {
    fs.copyFileSync(source, target, fs.constants.COPYFILE_FICLONE);
  }
}

function copyPackage(source: string, target: string): void {
  fs.mkdirSync(target, { recursive: true });
  for (const entry of fs.readdirSync(source, { withFileTypes: true })) {
    const [from, to] = [join(source, entry.name), join(target, entry.name)];
    if (entry.isFile()) linkOrCopy(from, to);
    else if (entry.isDirectory() && entry.name !== 'node_modules') copyPackage(from, to);
  }
}

/** A package manager may remove what it installed, with a cache or an old Node. A checkout is the user's own. */
export function copyChanges(home: Home): SetupStep[] {
  const { copy } = servicePaths(home);
  const isCurrent = readText(join(copy, '.stamp')) === packageStamp();
  if (isCurrent || !PACKAGE_ROOT.split(sep).includes('node_modules')) return [];

  function make(): void {
    const draft = `${copy}.tmp`;
    fs.rmSync(draft, { recursive: true, force: true });
    for (const [target, source] of layoutIn(draft)) copyPackage(source, target);
    fs.writeFileSync(join(draft, '.stamp'), packageStamp());
    fs.rmSync(copy, { recursive: true, force: true });
    fs.renameSync(draft, copy);
  }
  return [{ summary: `Keep a copy of saidonce ${VERSION}`, path: copy, make }];
}
