import { unique } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import { portablePath } from '../core/paths.ts';
import { type Session, stepsOf } from '../core/session.ts';

/** What a session shows of its folder's repository, for when the folder itself is gone. */
export interface Kinship {
  /** Names for commits seen there. Two folders that show one commit hold one repository. */
  marks: string[];
  /** Pairs of folders that hold one repository. A folder paired with itself is known to hold some repository. */
  pairs: [string, string][];
}

const MAX_MARKS = 40;
const COMMIT_LINE = /^(?:\[\S{1,200} )?([\da-f]{7})[\da-f]{0,33}\]? (?:\([^)\n]{1,200}\) )?(.{12,40})/gm;
const LEAVES_FOLDER = /\b(?:cd|pushd|ssh|docker|Set-Location)\b| -C |--git-dir/;

export function kinshipIn(session: Session): Kinship {
  const folder = portablePath(session.folder);
  const calls = stepsOf(session, 'call').filter(({ cwd }) => cwd === session.folder);
  const marks = calls.flatMap(({ input: { command = '' }, result }) => {
    if (!/\bgit (?:log|commit)\b/.test(command) || LEAVES_FOLDER.test(command)) return [];
    return [...(result?.output ?? '').matchAll(COMMIT_LINE)].map(([, commit, subject]) =>
      hashOf(`${commit} ${subject}`),
    );
  });

  const pairs = stepsOf(session, 'worktree').map(({ path, of }): [string, string] => [
    portablePath(path),
    portablePath(of),
  ]);
  const isOnBranch = session.steps.some(({ cwd, branch }) => cwd === session.folder && branch && branch !== 'HEAD');
  return { marks: unique(marks).slice(0, MAX_MARKS), pairs: isOnBranch ? [...pairs, [folder, folder]] : pairs };
}
