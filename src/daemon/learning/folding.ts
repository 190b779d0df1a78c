import { codeOf, messageOf } from '../../core/errors.ts';
import type { Change } from '../../store/changes.ts';
import type { Job } from '../../store/jobs.ts';
import { isoNow, type Runtime } from '../runtime.ts';
import { inTurns } from '../tasks/turns.ts';
import { failJob } from './retry.ts';
import { learningTasks } from './tasks.ts';
import type { Retying } from './worker/pieces.ts';

const ANCHORS_PER_TURN = 500;
const ROWS_PER_MERGE = 500;

/** In this order a crash leaves at worst a tie too many. */
async function retie({ store }: Runtime, fold: string, { tied, saved, removed, untied }: Retying): Promise<void> {
  await inTurns(store, tied, (batch) => store.pieces.tie(batch), 1);
  await inTurns(store, removed, (batch) => store.pieces.remove(batch), 1);
  await inTurns(store, saved, (batch) => store.pieces.save(fold, batch), 1);
  await inTurns(store, untied, (batch) => store.pieces.untie(batch), 1);
}

/** Folds the part of a project that `changes` reach, or without them the whole. */
async function foldProject(runtime: Runtime, project: string, changes?: Change[]): Promise<boolean> {
  const { store } = runtime;
  const { changed, removed, ranks, anchors, sheets, pieces } = await runtime.tasks.run(learningTasks.refold, {
    project,
    changes,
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
  await inTurns(store, ranks, ([id, rank]) => store.lessons.setRank(id, rank));
  if (changed.length > ROWS_PER_MERGE) store.search.mergeSegments();
  await retie(runtime, project, pieces);
  return changed.length + removed.length + ranks.length > 0;
}

/**
 * A job asks for the whole fold, and a change for its part. While a part is folded a job stands in for its changes,
 * and the job ends last, so whatever a crash or a fault cuts short is made again whole.
 */
function begin({ store }: Runtime, project: string, by: number): { job: Job; changes?: Change[] } {
  return store.transaction(() => {
    const isWhole = store.jobs.isDue('fold', project, Infinity);
    const changes = store.changes.take(project, isWhole ? Infinity : by);
    // A fold that has failed gets a fresh start from news.
    if (changes.length > 0) store.jobs.add('fold', project);
    return { job: store.jobs.ensure('fold', project), changes: isWhole ? undefined : changes };
  });
}

/** Folds whatever is due by the given time. True when a lesson changed. */
export async function foldDue(runtime: Runtime, by: number): Promise<boolean> {
  const { store, projects } = runtime;
  if (store.jobs.count('regroup') > 0) projects.regroup();
  let anyChanged = false;
  const wholes = store.jobs.due('fold', by).map(({ subject }) => subject);
  for (const project of new Set([...wholes, ...store.changes.foldsDue(by)])) {
    const { job, changes } = begin(runtime, project, by);
    try {
      anyChanged = (await foldProject(runtime, project, changes)) || anyChanged;
      store.jobs.finish('fold', project);
    } catch (error) {
      // The database's trouble is everybody's. Any other is this project's alone, and must not stop the rest.
      if (codeOf(error)?.startsWith('SQLITE_')) throw error;
      failJob(runtime, job, messageOf(error));
    }
  }
  return anyChanged;
}
