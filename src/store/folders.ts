import type { Checkout, Project } from '../core/project.ts';
import { Subject } from './sql.ts';

export interface Folder {
  path: string;
  checkout?: Checkout;
  /** Null until it has been grouped, and while it is excluded. */
  project: string | null;
}

/** The user's word that `folder` is part of the project of `target`. */
export interface Merge {
  folder: string;
  target: string;
}

interface FolderRow {
  path: string;
  checkout: string | null;
  project: string | null;
}

const toFolder = ({ checkout, ...row }: FolderRow): Folder => ({
  ...row,
  checkout: checkout ? JSON.parse(checkout) : undefined,
});

/** The folders that sessions were launched in, and the projects that they make up. */
export class Folders extends Subject {
  all(): Folder[] {
    return this.sql.rows<FolderRow>('SELECT * FROM folders ORDER BY path').map(toFolder);
  }

  find(path: string): Folder | undefined {
    return this.sql.rows<FolderRow>('SELECT * FROM folders WHERE path = ?', path).map(toFolder)[0];
  }

  pathsOf(project: string): string[] {
    return this.sql.column('SELECT path FROM folders WHERE project = ?', project);
  }

  /** A failed look-up, given as undefined, leaves what was known. True when something new was learned. */
  save(path: string, checkout: Checkout | undefined): boolean {
    const { changes } = this.sql.run(
      `INSERT INTO folders (path, checkout) VALUES (?, ?)
       ON CONFLICT DO UPDATE SET checkout = excluded.checkout
       WHERE excluded.checkout IS NOT NULL AND excluded.checkout IS NOT checkout`,
      path,
      checkout ? JSON.stringify(checkout) : null,
    );
    return changes > 0;
  }

  /** Records that a commit or an address was seen in a folder. True when that shows it to be kin to another for the first time. */
  mark(folder: string, mark: string): boolean {
    if (this.sql.run('INSERT OR IGNORE INTO marks (mark, folder) VALUES (?, ?)', mark, folder).changes === 0)
      return false;
    const { changes } = this.sql.run(
      `INSERT OR IGNORE INTO kinships (folder, other)
       SELECT min(@folder, folder), max(@folder, folder) FROM marks WHERE mark = @mark AND folder != @folder`,
      { folder, mark },
    );
    return changes > 0;
  }

  /** Records that two folders hold one repository. A folder paired with itself is known to hold some repository. */
  addKinship(folder: string, other: string): boolean {
    return this.sql.run('INSERT OR IGNORE INTO kinships (folder, other) VALUES (?, ?)', folder, other).changes > 0;
  }

  kinships(): { folder: string; other: string }[] {
    return this.sql.rows('SELECT folder, other FROM kinships ORDER BY folder, other');
  }

  merges(): Merge[] {
    return this.sql.rows('SELECT folder, target FROM merges ORDER BY folder');
  }

  /** Every folder of the project is named, so that none is left behind if the project later falls apart. */
  merge(project: string, target: string): void {
    this.sql.run('INSERT OR IGNORE INTO merges SELECT path, ? FROM folders WHERE project = ?', target, project);
  }

  /** Takes back the merges that made a project. False when there were none. */
  unmerge(project: string): boolean {
    return (
      this.sql.run('DELETE FROM merges WHERE folder IN (SELECT path FROM folders WHERE project = ?)', project).changes >
      0
    );
  }

  assign(path: string, project: string | null): void {
    this.sql.run('UPDATE folders SET project = ? WHERE path = ?', project, path);
  }

  projects(): Project[] {
    return this.sql.rows('SELECT id, name, path FROM projects ORDER BY name');
  }

  /** Without those of which nothing is left, as after `forget`. */
  listed(): Project[] {
    return this.sql.rows(
      `SELECT id, name, path FROM projects
       WHERE (SELECT max(started_at) FROM folders JOIN sessions ON folder = folders.path WHERE project = projects.id) IS NOT ''
         OR EXISTS (SELECT 1 FROM lessons WHERE fold = projects.id)
       ORDER BY name`,
    );
  }

  project(id: string): Project | undefined {
    return this.sql.row('SELECT id, name, path FROM projects WHERE id = ?', id);
  }

  replaceProjects(projects: Project[]): void {
    this.sql.run('DELETE FROM projects');
    for (const project of projects)
      this.sql.run('INSERT INTO projects (id, name, path) VALUES (@id, @name, @path)', project);
  }
}
