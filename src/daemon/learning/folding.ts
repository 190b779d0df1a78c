import { setImmediate as nextTurn } from 'node:timers/promises';
import { codeOf, messageOf } from '../../core/errors.ts';
import type { Store } from '../../store/store.ts';
import { isoNow, type Workshop } from '../runtime.ts';
import { failJob } from './retry.ts';

const ROWS_PER_TURN = 50;
const ROWS_PER_MERGE = 500;

/** Writes a long list in short transactions, between which hooks are answered. */
export async function inTurns<Item>(
  store: Store,
  items: Item[],
  write: (item: Item) => void,
  perTurn = ROWS_PER_TURN,
): Promise<void> {
  for (let start = 0; start < items.length; start += perTurn) {
    if (start > 0) await nextTurn();
    store.transaction(() => items.slice(start, start + perTurn).forEach(write));
  }
}

/** The job ends last, so a crash in between only means that the same fold is made again. */
async function foldProject(workshop: Workshop, project: string): Promise<boolean> {
  const { store } = workshop;
  const { changed, removed, anchors, lastId, sheets } = await workshop.tasks.run('refold', {
    project,
    settings: workshop.settings(),
  });
  if (anchors.length > 0) store.anchors.setLastId(lastId);
  await inTurns(store, anchors, ([anchor, id]) => store.anchors.set(anchor, id), ROWS_PER_TURN * 10);
  await inTurns(store, removed, (id) => {
    store.lessons.remove(id);
    store.search.removeLesson(id);
  });
  await inTurns(store, sheets, (sheet) => store.scores.save(sheet));
  const now = isoNow(workshop);
  await inTurns(store, changed, (row) => {
    store.lessons.save(row, now);
    store.search.indexLesson(row.id, row.terms);
  });
  if (changed.length > ROWS_PER_MERGE) store.search.mergeSegments();
  store.jobs.finish('fold', project);
  return changed.length + removed.length > 0;
}

/** Refolds every project whose job is due by the given time. True when a lesson changed. */
export async function foldDue(workshop: Workshop, by: number): Promise<boolean> {
  const { store, projects } = workshop;
  if (store.jobs.count('regroup') > 0) projects.regroup();
  let anyChanged = false;
  for (const job of store.jobs.due('fold', by)) {
    try {
      anyChanged = (await foldProject(workshop, job.subject)) || anyChanged;
    } catch (error) {
      // The database's trouble is everybody's. Any other is this project's alone, and must not stop the rest.
      if (codeOf(error)?.startsWith('SQLITE_')) throw error;
      failJob(workshop, job, messageOf(error));
    }
  }
  return anyChanged;
}
