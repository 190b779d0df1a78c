import { realpathSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { isWalkable } from '../../core/paths.ts';
import type { Checkout } from '../../core/project.ts';
import { peekText, statOf } from '../../home/files.ts';
import { reftableHead } from './reftable.ts';

/** Git's own files are read directly: running git is slower, and obeys whatever a repository's settings say. */
const textOf = (path: string): string | undefined => peekText(path, Infinity)?.trim();

/** One name for a remote however it is reached: `git@host:a/b.git` and `https://me:pw@host/a/b` give `host/a/b`. */
export function remoteName(url: string): string | undefined {
  const [, host, path] =
    /^[a-z+]+:\/\/(?:[^/]*@)?([^/:@]+)(?::\d+)?\/(.+)$/i.exec(url) ??
    /^(?:[^/@]+@)?([^/:]{2,}):(?!\/\/)\/?(.+)$/.exec(url) ??
    [];
  return host && path ? `${host}/${path.replace(/[?#].*/, '').replace(/(?:\.git)?\/?$/, '')}`.toLowerCase() : undefined;
}

function remoteUrl(gitDir: string): string | undefined {
  const remotes = (textOf(join(gitDir, 'config')) ?? '')
    .split(/^\s*(?=\[)/m)
    .filter((section) => section.startsWith('[remote "'));
  const chosen = remotes.find((section) => section.startsWith('[remote "origin"]')) ?? remotes[0];
  return /^\s*url\s*=\s*"?([^"\r\n]+)/m.exec(chosen ?? '')?.[1]?.trim();
}

/** The git directory of the checkout whose top is `root`. In a worktree or submodule, `.git` is a file that names it. */
function ownGitDir(root: string): string | undefined {
  const dotGit = join(root, '.git');
  if (statOf(join(dotGit, 'HEAD'))) return dotGit;
  const [, named] = /^gitdir: (.+)/.exec(textOf(dotGit) ?? '') ?? [];
  return named && statOf(resolve(root, named)) ? resolve(root, named) : undefined;
}

function checkoutAt(root: string, clonesFollowed = 0): Checkout | undefined {
  const own = ownGitDir(root);
  if (!own) return undefined;
  const shared = resolve(own, textOf(join(own, 'commondir')) ?? '.');
  const gitDir = statOf(shared) ? realpathSync(shared) : shared;
  const url = remoteUrl(gitDir);
  if (!url) return { root, gitDir };

  const remote = remoteName(url);
  if (remote) return { root, gitDir, remote };
  // A clone of a folder on this machine is the project that the folder is.
  const source = resolve(root, url.replace(/^file:\/\//, '')).replace(/\/\.git$/, '');
  const origin = clonesFollowed < 3 ? checkoutAt(source, clonesFollowed + 1) : undefined;
  return { root, gitDir, remote: origin?.remote ?? origin?.gitDir ?? source };
}

/** The checkout that holds a folder. A home folder kept in git does not make everything in it one project. */
export function checkoutOf(folder: string, userHome: string): Checkout | undefined {
  if (!isAbsolute(folder) || !isWalkable(folder)) return undefined;
  for (let root = folder; root !== dirname(root); root = dirname(root)) {
    if (root === userHome && root !== folder) return undefined;
    const checkout = checkoutAt(root);
    if (checkout || root === userHome) return checkout;
  }
  return undefined;
}

/** The branch that is checked out, and whether it is the repository's default one. */
export function branchOf({ root, gitDir }: Checkout): { name: string; isDefault: boolean } | undefined {
  const own = ownGitDir(root) ?? gitDir;
  const [, named] = /^ref: (.+)/.exec(textOf(join(own, 'HEAD')) ?? '') ?? [];
  // A repository that keeps its refs in tables leaves this in the file, for older versions of git to stumble on.
  const [, name] = /^refs\/heads\/(.+)/.exec((named === 'refs/heads/.invalid' ? reftableHead(own) : named) ?? '') ?? [];
  const [, remoteDefault] =
    /^ref: refs\/remotes\/origin\/(.+)/.exec(textOf(join(gitDir, 'refs/remotes/origin/HEAD')) ?? '') ?? [];
  if (!name) return undefined;
  return { name, isDefault: remoteDefault ? name === remoteDefault : ['main', 'master', 'trunk'].includes(name) };
}
