/** Paths in transcripts come from any machine, so these never consult the one we run on. */

/** Most paths have none of this, and are portable as they are. */
const UNTIDY = /\\|\/\/|(?:^|\/)\.{0,2}$|(?:^|\/)\.{1,2}\/|^\/?[a-z]:/;

/** Forward slashes, an upper-case drive letter, no `.` or `..` steps that can be resolved, and no final slash. */
export function portablePath(path: string): string {
  if (!UNTIDY.test(path)) return path;
  const slashed = /^([a-z]:\\|\\\\|\.{1,2}\\)/i.test(path) ? path.replaceAll('\\', '/') : path;
  const steps: string[] = [];
  for (const step of slashed.split('/')) {
    if (step === '..' && steps.length > 0 && steps.at(-1) !== '..') steps.pop();
    else if (step !== '.' && step !== '') steps.push(step);
  }
  const joined = steps.join('/').replace(/^[a-z]:/, (drive) => drive.toUpperCase());
  return slashed.startsWith('/') ? `/${joined}` : joined || '.';
}

export const isAbsolutePath = (path: string): boolean => /^(\/|~(\/|$)|[a-z]:([\\/]|$))/i.test(path);

export const isOnWindows = (folder: string): boolean => /^[a-z]:/i.test(folder);

export type System = 'windows' | 'macos' | 'linux';

/** The operating system that a folder's path gives away, if it does. */
export function systemOf(folder: string): System | undefined {
  if (isOnWindows(folder)) return 'windows';
  if (folder.startsWith('/Users/')) return 'macos';
  return /^\/(?:home|root)(?:\/|$)/.test(folder) ? 'linux' : undefined;
}

export const expandHome = (path: string, user: string): string => path.replace(/^~(?=\/|$)/, () => user);

export function resolvePath(folder: string, path: string): string {
  return portablePath(isAbsolutePath(path) ? path : `${portablePath(folder)}/${portablePath(path)}`);
}

/** The path as seen from `folder` (`.` for the folder itself), or undefined when it lies outside. */
export function pathWithin(folder: string, path: string): string | undefined {
  const [outer, inner] = [portablePath(folder), resolvePath(folder, path)];
  if (inner === outer) return '.';
  const prefix = outer === '/' ? outer : `${outer}/`;
  return inner.startsWith(prefix) ? inner.slice(prefix.length) : undefined;
}

export const baseName = (path: string): string =>
  path.slice(Math.max(path.lastIndexOf('/'), path.lastIndexOf('\\')) + 1) ||
  (path.split(/[\\/]/).findLast(Boolean) ?? path);

export function parentPath(path: string): string {
  const portable = portablePath(path);
  const slash = portable.lastIndexOf('/');
  return slash < 0 ? '.' : portable.slice(0, slash) || '/';
}

const MAX_PATH = { chars: 1024, steps: 48 };

/** Whether a path is short enough to look for files in every folder along it. */
export const isWalkable = (path: string): boolean =>
  path.length <= MAX_PATH.chars && path.split(/[\\/]/).length <= MAX_PATH.steps;
