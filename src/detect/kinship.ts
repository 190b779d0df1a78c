import { unique } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import { baseName, portablePath } from '../core/paths.ts';
import { type Call, type Session, stepsOf } from '../core/session.ts';

/** What a session shows of its folder's repository, for when the folder itself is gone. */
export interface Kinship {
  /** Names for the commits and the repository's own address seen there. Two folders that show one hold one repository. */
  marks: string[];
  /** Pairs of folders that hold one repository. A folder paired with itself is known to hold some repository. */
  pairs: [string, string][];
}

const MAX_MARKS = 40;
const COMMIT_LINE = /^(?:\[\S{1,200} )?([\da-f]{7})[\da-f]{0,33}\]? (?:\([^)\n]{1,200}\) )?(.{12,40})/gm;
const LEAVES_FOLDER = /\b(?:cd|pushd|ssh|docker|Set-Location)\b| -C |--git-dir/;
/** `host/owner/name`, as in a remote, a pull request's link or an import. */
const ADDRESS = /(?<![\w.-]|[^/]\/)([a-z][\w-]{0,40}(?:\.[\w-]{1,40}){1,3})[:/]([\w.-]{1,60})\/([\w.-]{1,100})/gi;

/** An address that ends in the folder's own name is taken for its repository's. */
function ownAddressesIn(calls: Call[], folder: string): string[] {
  const name = baseName(folder);
  return calls
    .flatMap(({ input, result }) => [input.command, input.before, input.after, result?.output])
    .flatMap((text) => (text?.includes(`/${name}`) ? [...text.matchAll(ADDRESS)] : []))
    .filter(([, , , last]) => last === name || last === `${name}.git`)
    .map(([, host, owner]) => hashOf(`${host}/${owner}/${name}`));
}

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
  return {
    marks: unique([...ownAddressesIn(calls, folder), ...marks]).slice(0, MAX_MARKS),
    pairs: isOnBranch ? [...pairs, [folder, folder]] : pairs,
  };
}
