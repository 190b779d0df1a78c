import QuickLRU from 'quick-lru';
import { Problem } from '../../core/errors.ts';
import { didYouMean } from '../../core/nearest.ts';
import { expandHome, isAbsolutePath, portablePath, resolvePath } from '../../core/paths.ts';
import { EVERYWHERE, type Project } from '../../core/project.ts';
import { statOf } from '../../home/files.ts';
import { sourceOfEntry } from '../../store/changes.ts';
import type { Store } from '../../store/store.ts';
import { checkoutOf } from './checkout.ts';
import { type Exclusions, excluderOf } from './exclusion.ts';
import { groupFolders, type Ties } from './group.ts';

/** The folder and project of sessions whose records name no folder. */
const NOWHERE = '';
const MAX_CACHED = 250;

export interface Location {
  /** Undefined for a folder of which nothing is known yet. */
  project?: Project;
  /** The top of its checkout, if it is in one. */
  root?: string;
  isExcluded: boolean;
}

/** Knows which folders make up which project. */
export class Projects {
  readonly #store: Store;
  readonly #exclusions: () => Exclusions;
  readonly #located = new QuickLRU<string, Location>({ maxSize: MAX_CACHED });

  constructor(store: Store, exclusions: () => Exclusions) {
    this.#store = store;
    this.#exclusions = exclusions;
  }

  /** Records what git says of a folder while it is there to be asked. */
  notice(folder: string): void {
    const known = this.#store.folders.find(folder);
    // What lies above a folder that is gone says less than the folder once did.
    const checkout = known?.checkout && !statOf(folder) ? undefined : checkoutOf(folder, this.#exclusions().userHome);
    if (!this.#store.folders.save(folder, checkout)) return;
    this.#store.jobs.add('regroup', '');
    if (known?.checkout?.root === checkout?.root) return;
    for (const session of this.#store.sessions.idsIn(folder)) this.#store.jobs.add('extract', session);
  }

  /** Makes one project part of another, whatever git says. */
  merge(project: Project, into: Project): Project {
    if (project.id === into.id) throw new Problem('same_project', `Both are already the project ${into.name}.`, 409);
    const { folders } = this.#store;
    const [target = into.path] = folders.pathsOf(into.id);
    this.#store.durably(() => {
      folders.merge(project.id, target);
      this.regroup();
    });
    return folders.project(into.id) ?? into;
  }

  /** Takes back every merge into a project. Returns the projects that it falls into. */
  unmerge({ id, name }: Project): Project[] {
    const { folders } = this.#store;
    const paths = folders.pathsOf(id);
    this.#store.durably(() => {
      if (!folders.unmerge(id)) throw new Problem('nothing_to_undo', `No project has been merged into ${name}.`, 409);
      this.regroup();
    });
    const parts = new Set(paths.map((path) => folders.find(path)?.project));
    return folders.projects().filter((part) => parts.has(part.id));
  }

  /** Groups the folders anew, and has every project that gained or lost one refolded. */
  regroup(): void {
    const { folders, jobs } = this.#store;
    const known = folders.all();
    const { projects, projectOf } = groupFolders(
      known.filter(({ path }) => path !== NOWHERE),
      this.#ties(),
      this.#exclusions().userHome,
    );
    const isExcluded = excluderOf(this.#exclusions());
    const excluded = new Set(projects.filter(({ path }) => isExcluded(path)).map(({ id }) => id));

    this.#store.transaction(() => {
      for (const { path, project: before } of known) {
        const id = projectOf.get(path) ?? NOWHERE;
        const after = excluded.has(id) || isExcluded(path) ? null : id;
        if (after === before) continue;
        folders.assign(path, after);
        if (before === null && after !== null && folders.project(after)) {
          for (const fold of [after, EVERYWHERE]) this.#noteNewFolder(fold, path);
          continue;
        }
        // The project that loses a lesson is folded first, so that the lesson's id is free for the one that gains it.
        if (before !== null) jobs.add('fold', before, -1);
        if (after !== null) jobs.add('fold', after);
        jobs.add('fold', EVERYWHERE);
      }
      folders.replaceProjects(projects.filter(({ id }) => !excluded.has(id)));
      jobs.finish('regroup', '');
    });
    this.#located.clear();
  }

  /** Some people give every session a worktree of its own, which brings a project nothing but that session. */
  #noteNewFolder(fold: string, folder: string): void {
    const { sessions, journal, changes } = this.#store;
    const arrivals = sessions.idsIn(folder);
    for (const subject of arrivals) changes.add(fold, { type: 'arrival', subject });
    for (const subject of [...arrivals, ...journal.idsIn(folder).map(sourceOfEntry)])
      changes.add(fold, { type: 'findings', subject });
  }

  #ties(): Ties {
    const { folders } = this.#store;
    return { kinships: folders.kinships(), merges: folders.merges() };
  }

  /** The project of any folder, whether or not a session was ever launched in it. Writes nothing. */
  locate(folder: string): Location {
    const path = portablePath(folder);
    const location = this.#located.get(path) ?? this.#workOut(path);
    // A folder that is in no project may be given a repository at any moment.
    if (location.project || location.isExcluded) this.#located.set(path, location);
    return location;
  }

  #workOut(path: string): Location {
    const { folders } = this.#store;
    const exclusions = this.#exclusions();
    const isExcluded = excluderOf(exclusions);
    if (isExcluded(path)) return { isExcluded: true };
    const own = folders.find(path);
    if (own?.project) return { project: folders.project(own.project), root: own.checkout?.root, isExcluded: false };

    const checkout = checkoutOf(path, exclusions.userHome);
    const known = folders.all().filter((folder) => folder.path !== NOWHERE);
    const newcomer = known.some((folder) => folder.path === path) ? [] : [{ path, checkout }];
    const { projects, projectOf } = groupFolders([...known, ...newcomer], this.#ties(), exclusions.userHome);
    if (projects.some(({ id, path: main }) => id === projectOf.get(path) && isExcluded(main)))
      return { isExcluded: true };
    const kin = known.find((folder) => folder.project && projectOf.get(folder.path) === projectOf.get(path));
    return {
      project: kin?.project ? folders.project(kin.project) : undefined,
      root: checkout?.root,
      isExcluded: false,
    };
  }

  /** The project that a request names, by name or path; else that of `cwd`; else undefined, for all. */
  choose({ project: wanted, cwd }: { project?: string; cwd?: string }): Project | undefined {
    if (!wanted) return cwd ? this.locate(cwd).project : undefined;
    return this.named(wanted, cwd);
  }

  named(wanted: string, cwd: string | undefined): Project {
    const projects = this.#store.folders.projects();
    const exact = projects.find(({ name, id }) => name === wanted || id === wanted);
    if (exact) return exact;

    const folder = this.folderNamed(wanted, cwd);
    const located = folder === undefined ? undefined : this.locate(folder).project;
    if (located) return located;
    const namesakes = projects.filter(({ path }) => path.endsWith(`/${wanted}`));
    const [first] = namesakes;
    if (first && namesakes.length === 1) return first;
    if (first) {
      const names = namesakes.map(({ name }) => name).join(', ');
      throw new Problem('ambiguous_project', `Several projects are named "${wanted}": ${names}.`, 400);
    }
    const hint = didYouMean(
      wanted,
      projects.map(({ name }) => name),
    );
    throw new Problem('project_not_found', `No project "${wanted}" is known.${hint}`, 404);
  }

  /** Every folder of the project that `wanted` names. An exclusion hides neither the project nor any of them. */
  allFoldersOf(wanted: string, cwd: string | undefined): string[] {
    const { folders } = this.#store;
    const known = folders.all().filter(({ path }) => path !== NOWHERE);
    const { projects, projectOf } = groupFolders(known, this.#ties(), this.#exclusions().userHome);
    const atPath = projectOf.get(this.folderNamed(wanted, cwd) ?? NOWHERE);
    const { id } =
      projects.find((each) => each.name === wanted) ??
      projects.find((each) => each.id === atPath && !folders.project(each.id)) ??
      this.named(wanted, cwd);
    return known.map(({ path }) => path).filter((path) => projectOf.get(path) === id);
  }

  /** The folder that `wanted` names, if it is a path, or the name of a folder that exists. */
  folderNamed(wanted: string, cwd: string | undefined): string | undefined {
    const path = expandHome(wanted, this.#exclusions().userHome);
    if (isAbsolutePath(path)) return portablePath(path);
    return cwd && statOf(resolvePath(cwd, path))?.isDirectory() ? resolvePath(cwd, path) : undefined;
  }
}
