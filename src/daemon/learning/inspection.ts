import { join } from 'node:path';
import { unique } from '../../core/collections.ts';
import type { Project } from '../../core/project.ts';
import { statOf } from '../../home/files.ts';
import type { Runtime } from '../runtime.ts';
import { record } from './journal.ts';
import { learningTasks } from './tasks.ts';

const MAX_CHECKOUTS = 8;

/** Holds a project's lessons against its checkouts. Where none is at hand, nothing changes. */
export async function inspectProject(runtime: Runtime, project: Project): Promise<void> {
  const { folders } = runtime.store;
  const known = folders.pathsOf(project.id).flatMap((path) => folders.find(path)?.checkout?.root ?? []);
  const roots = unique(known)
    .filter((root) => statOf(join(root, '.git')))
    .slice(0, MAX_CHECKOUTS);
  const actions =
    roots.length > 0 ? await runtime.tasks.run(learningTasks.inspect, { project: project.id, roots }) : [];
  if (actions.length > 0) record(runtime, ...actions);
}
