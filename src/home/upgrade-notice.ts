// What an upgrade left for the user to do. A build's first daemon finds that out, so that no hook has to.
import { join } from 'node:path';
import { readText, writeAtomically } from './files.ts';
import { BUILD } from './package.ts';
import type { Home } from './paths.ts';

/** It holds the build that last looked, and below that what is yet to be told. */
const pathIn = ({ service }: Home): string => join(service, 'upgrade-notice');

function read(home: Home): string | undefined {
  const [build, notice] = readText(pathIn(home))?.split('\n') ?? [];
  return build === BUILD ? notice : undefined;
}

export const isUpgradeNoted = (home: Home): boolean => read(home) !== undefined;

export const noteUpgrade = (home: Home, notice = ''): void => writeAtomically(pathIn(home), `${BUILD}\n${notice}`);

export function takeUpgradeNotice(home: Home): string[] {
  const notice = read(home);
  if (!notice) return [];
  noteUpgrade(home);
  return [notice];
}
