import { createRequire } from 'node:module';
import type picomatch from 'picomatch';
import { expandHome, pathWithin, portablePath } from '../../core/paths.ts';
import { checkoutOf } from './checkout.ts';

export interface Exclusions {
  /** Names of folders, paths or globs. */
  patterns: string[];
  userHome: string;
}

/** Tells whether a folder is excluded: itself, one that holds it, or the repository of which it is a worktree. */
export function excluderOf({ patterns, userHome }: Exclusions): (folder: string) => boolean {
  if (patterns.length === 0) return () => false;
  const match: typeof picomatch = createRequire(import.meta.url)('picomatch');
  const paths = patterns.map((pattern) => portablePath(expandHome(pattern, userHome)));
  const globs = paths.flatMap((path) => [path, `${path}/**`]).flatMap((glob) => [glob, `**/${glob}`]);
  const matchesGlob = match(globs, { dot: true });
  // A path with brackets or braces in it is still that path.
  const matches = (folder: string): boolean =>
    paths.some((path) => pathWithin(path, folder) !== undefined) || matchesGlob(portablePath(folder));
  return (folder) => matches(folder) || matches(checkoutOf(folder, userHome)?.gitDir ?? folder);
}
