import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';

export function gitIn({ env }, cwd, ...args) {
  return execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.test', ...args], {
    cwd,
    env,
    stdio: 'pipe',
  });
}

/** A real repository with one commit on main, inside a sandbox. */
export function repositoryIn(box, name) {
  const folder = join(box.root, name);
  mkdirSync(folder, { recursive: true });
  gitIn(box, folder, 'init', '-b', 'main');
  gitIn(box, folder, 'commit', '--allow-empty', '-m', 'Begin');
  return folder;
}
