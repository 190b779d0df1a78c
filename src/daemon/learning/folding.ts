import { codeOf, messageOf } from '../../core/errors.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { inTurns } from '../tasks/turns.ts';
import { failJob } from './retry.ts';
import { learningTasks } from './tasks.ts';

const ANCHORS_PER_TURN = 500;
const ROWS_PER_MERGE = 500;

/** The job ends last, so a crash in between only means that the same fold is made again. */
async function foldProject(runtime: Runtime, project: string): Promise<boolean> {
  const { store } = runtime;
  const { changed, removed, anchors, sheets } = await runtime.tasks.run(learningTasks.refold, {
    project,
    settings: runtime.settings(),
  });
  function anchor([finding, id]: [string, number]): void {
    store.anchors.set(finding, id);
    // An id is used up only with its anchor, so that a fold which was cut short gives the same ones again.
    if (id > store.anchors.lastId()) store.anchors.setLastId(id);
  }
  await inTurns(store, anchors, anchor, ANCHORS_PER_TURN);
  await inTurns(store, removed, (id) => {
    store.lessons.remove(id);
    store.search.removeLesson(id);
  });
  await inTurns(store, sheets, (sheet) => store.scores.save(sheet));
  const now = isoNow(runtime);
  await inTurns(store, changed, (row) => {
    store.lessons.save(row, now);
    store.search.indexLesson(row.id, row.terms);
  });
  if (changed.length > ROWS_PER_MERGE) store.search.mergeSegments();
  store.jobs.finish('fold', project);
  return changed.length + removed.length > 0;
}

/** Refolds every project whose job is due by the given time. True when a lesson changed. */
export async function foldDue(runtime: Runtime, by: number): Promise<boolean> {
  const { store, projects } = runtime;
  if (store.jobs.count('regroup') > 0) projects.regroup();
  let anyChanged = false;
  for (const job of store.jobs.due('fold', by)) {
    try {
      anyChanged = (await foldProject(runtime, job.subject)) || anyChanged;
    } catch (error) {
      // The database's trouble is everybody's. Any other is this project's alone, and must not stop the rest.
      if (codeOf(error)?.startsWith('SQLITE_')) throw error;
      failJob(runtime, job, messageOf(error));
    }
  }
  return anyChanged;
}
