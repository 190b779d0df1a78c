import type { Card } from '../core/lesson.ts';
import { isOnWindows } from '../core/paths.ts';

const WINDOWS_SHELL = /\b(?:Git Bash|Windows PowerShell)\b/;
const UNIX_SHELL = /\b(?:zsh|macOS shell)\b/;

/** One history may hold several machines' sessions. A fact about one's shell is no use to a session on another system. */
export function isForAnotherSystem({ scope, origin, text }: Card, folder: string): boolean {
  if (scope !== 'global' || origin !== 'observed') return false;
  return WINDOWS_SHELL.test(text) ? !isOnWindows(folder) : UNIX_SHELL.test(text) && isOnWindows(folder);
}
