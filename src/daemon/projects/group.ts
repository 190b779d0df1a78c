import { LAYOUTS } from '../../agents/layout.ts';
import { groupBy } from '../../core/collections.ts';
import { baseName, parentPath } from '../../core/paths.ts';
import type { Checkout, Project } from '../../core/project.ts';
import { compareText } from '../../core/text.ts';
import type { Merge } from '../../store/folders.ts';

export interface KnownFolder {
  path: string;
  checkout?: Checkout;
}

export interface Ties {
  kinships: { folder: string; other: string }[];
  merges: Merge[];
}

export interface Grouping {
  projects: Project[];
  /** Each folder's project, by id. */
  projectOf: Map<string, string>;
}

/** Worktrees kept inside or beside their repository: `app/.worktrees/fix`, `app-worktrees/fix`. */
const WORKTREE_OF_PATH = new RegExp(
  `^(.+?)(?:/${LAYOUTS.claude.worktrees.replace('.', '[.]')}|(?:/[.]|[-.])worktrees)/[^/]+`,
);
/** Worktrees that a tool keeps in a folder of its own: `~/.tool/worktrees/app/fix`. */
const WORKTREE_OF_NAME = /\/(?:worktrees|workspaces)\/([^/]+)\/[^/]+$/;
/** The folder in which a tool keeps one repository's worktrees. They are deleted when done, and the repository may never be opened. */
const WORKTREES_OF_TOOL = /^(.*\/(?:\.[^/]+\/worktrees|conductor\/workspaces)\/[^/]+)\/[^/]+/;
/** One person's home folder is `/Users/me` on one system and `/home/me` on another. */
const BELOW_HOMES = /^(?:[A-Z]:)?\/(?:home|Users)(\/[^/]+\/.+)/;
const HOME_OR_ROOT = /^(?:[A-Z]:)?(?:\/(?:root|(?:home|Users)(?:\/[^/]+)?)?)?$/;

const identityOf = ({ checkout }: KnownFolder): string | undefined => checkout?.remote ?? checkout?.gitDir;
const shortestFirst = (a: string, b: string): number => a.length - b.length || compareText(a, b);
const preferring = <Item>(items: Item[], isPreferred: (item: Item) => boolean): Item[] =>
  items.some(isPreferred) ? items.filter(isPreferred) : items;

/** Sets of names that stand for one repository. */
class Unions {
  readonly #parents = new Map<string, string>();
  /** The sets that git itself vouches for, which no guess may join. */
  readonly #vouched = new Set<string>();

  find(name: string): string {
    let top = name;
    for (let parent = this.#parents.get(top); parent !== undefined; parent = this.#parents.get(top)) top = parent;
    if (top !== name) this.#parents.set(name, top);
    return top;
  }

  join(a: string, b: string): void {
    const [from, to] = [this.find(a), this.find(b)];
    if (from === to) return;
    this.#parents.set(from, to);
    if (this.#vouched.has(from)) this.#vouched.add(to);
  }

  vouchFor(name: string): void {
    this.#vouched.add(this.find(name));
  }

  guess(a: string, b: string): void {
    if (!this.#vouched.has(this.find(a)) || !this.#vouched.has(this.find(b))) this.join(a, b);
  }
}

/** The repository that a folder belongs to, going by the shape of its path alone. */
function likelyRepository(path: string, repositories: Set<string>): string | undefined {
  const [, beside] = WORKTREE_OF_PATH.exec(path) ?? [];
  if (beside && !HOME_OR_ROOT.test(beside)) return beside;
  const [, name] = WORKTREE_OF_NAME.exec(path) ?? [];
  const namesakes = name ? [...repositories].filter((repository) => baseName(repository) === name) : [];
  if (namesakes.length === 1) return namesakes[0];
  for (let outer = parentPath(path); outer !== '.' && !HOME_OR_ROOT.test(outer); outer = parentPath(outer)) {
    if (repositories.has(outer)) return outer;
  }
  return undefined;
}

function mainFolderOf({ path, checkout }: KnownFolder): string {
  if (checkout) return checkout.gitDir.endsWith('/.git') ? parentPath(checkout.gitDir) : checkout.root;
  const [, beside] = WORKTREE_OF_PATH.exec(path) ?? [];
  return beside && !HOME_OR_ROOT.test(beside) ? beside : path;
}

/** Each project is named by the fewest last steps of its path that tell it from its namesakes. */
function named(projects: Omit<Project, 'name'>[]): Project[] {
  const lastSteps = (path: string, count: number): string => path.split('/').slice(-count).join('/') || path;
  return [...groupBy(projects, ({ path }) => baseName(path)).values()].flatMap((namesakes) =>
    namesakes.map((project) => {
      const isShared = (count: number): boolean =>
        namesakes.some((other) => other !== project && lastSteps(other.path, count) === lastSteps(project.path, count));
      let count = 1;
      while (count < 20 && isShared(count)) count += 1;
      return { ...project, name: lastSteps(project.path, count) };
    }),
  );
}

/** Decides which folders are one project. The same knowledge gives the same projects, in whatever order it came. */
export function groupFolders(known: KnownFolder[], { kinships, merges }: Ties, userHome: string): Grouping {
  const folders = known.toSorted((a, b) => compareText(a.path, b.path));
  const unions = new Unions();
  for (const { path, checkout } of folders) {
    if (!checkout) continue;
    for (const name of [checkout.root, checkout.gitDir, checkout.remote ?? path]) unions.join(path, name);
    unions.vouchFor(path);
  }

  const repositories = new Set([
    ...folders.flatMap((folder) => (folder.checkout ? [folder.checkout.root, mainFolderOf(folder)] : [])),
    ...kinships.flatMap(({ folder, other }) => (folder === other ? folder : [])),
  ]);
  repositories.delete(userHome);
  for (const folder of folders) {
    const repository = folder.checkout ? mainFolderOf(folder) : likelyRepository(folder.path, repositories);
    if (repository) unions.guess(folder.path, repository);
    const [, siblings] = WORKTREES_OF_TOOL.exec(folder.path) ?? [];
    if (siblings) unions.guess(folder.path, siblings);
    const [, belowHomes] = BELOW_HOMES.exec(folder.path) ?? [];
    if (belowHomes) unions.guess(folder.path, `~${belowHomes}`);
  }
  for (const { folder, other } of kinships) unions.guess(folder, other);
  for (const { folder, target } of merges) unions.join(folder, target);
  const merged = new Set(merges.map(({ folder }) => folder));

  const projectOf = new Map<string, string>();
  const projects = [...groupBy(folders, ({ path }) => unions.find(path)).values()].map((members) => {
    // A project keeps its name and id when others are merged into it.
    const own = preferring(members, ({ path }) => !merged.has(path));
    const [path = ''] = preferring(own, ({ checkout }) => checkout !== undefined)
      .map(mainFolderOf)
      .sort(shortestFirst);
    const [id = path] = own.flatMap((member) => identityOf(member) ?? []).sort(shortestFirst);
    for (const member of members) projectOf.set(member.path, id);
    return { id, path };
  });
  return { projects: named(projects), projectOf };
}
