import { unique } from '../core/collections.ts';
import { hashOf } from '../core/hash.ts';
import { baseName, portablePath } from '../core/paths.ts';
import { remembering } from '../core/remembering.ts';
import { allSteps, type Call, type Course, callsIn, stepsOf } from '../core/session.ts';
import { distinct, follow, listOf } from '../core/views.ts';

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
function ownAddressesIn({ input, result }: Call, name: string): string[] {
  return [input.command, input.before, input.after, result?.output]
    .flatMap((text) => (text?.includes(`/${name}`) ? [...text.matchAll(ADDRESS)] : []))
    .filter(([, , , last]) => last === name || last === `${name}.git`)
    .map(([, host, owner]) => hashOf(`${host}/${owner}/${name}`));
}

function commitsShownBy({ input: { command = '' }, result }: Call): string[] | undefined {
  if (!/\bgit (?:log|commit)\b/.test(command) || LEAVES_FOLDER.test(command)) return undefined;
  return [...(result?.output ?? '').matchAll(COMMIT_LINE)].map(([, commit, subject]) => hashOf(`${commit} ${subject}`));
}

const nameOf = remembering((folder) => baseName(portablePath(folder)), 1);
const callsInFolder = listOf(callsIn, (call, { place }) => (call.cwd === place.folder ? call : undefined));
const addressesIn = distinct(listOf(callsInFolder, (call, { place }) => ownAddressesIn(call, nameOf(place.folder))));
const commitsIn = distinct(listOf(callsInFolder, commitsShownBy));
const onBranch = follow(
  allSteps,
  false,
  (was: boolean, { cwd, branch }, { place }) => was || (cwd === place.folder && !!branch && branch !== 'HEAD'),
);

export function kinshipIn(session: Course): Kinship {
  const folder = portablePath(session.folder);
  const marks = [addressesIn, commitsIn].flatMap((marksIn) => marksIn(session).slice(0, MAX_MARKS));
  const pairs = stepsOf(session, 'worktree').map(({ path, of }): [string, string] => [
    portablePath(path),
    portablePath(of),
  ]);
  return {
    marks: unique(marks).slice(0, MAX_MARKS),
    pairs: onBranch(session).state ? [...pairs, [folder, folder]] : pairs,
  };
}
