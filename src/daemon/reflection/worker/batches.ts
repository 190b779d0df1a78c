import { EVERYWHERE } from '../../../core/project.ts';
import type { Sources } from './work.ts';

interface Batches<Item> {
  owed: (sources: Sources, project: string) => string[];
  /** Undefined when the subject no longer waits. */
  batchOf: (sources: Sources, subject: string) => { project: string; batch: [Item, ...Item[]] } | undefined;
}

/** Cuts the lessons that wait, by the fold that makes them, into requests. A subject is a batch's first lesson. */
export function inBatches<Item extends { id: number }>(
  size: number,
  waitingIn: (sources: Sources, project: string) => Map<string | undefined, Item[]>,
): Batches<Item> {
  return {
    owed: (sources, project) =>
      [...waitingIn(sources, project).values()].flatMap((lessons) =>
        lessons.flatMap(({ id }, at) => (at % size === 0 ? String(id) : [])),
      ),

    batchOf(sources, subject) {
      const project = sources.store.lessons.placeOf(Number(subject))?.fold ?? EVERYWHERE;
      const waiting = waitingIn(sources, project).get(project) ?? [];
      const at = waiting.findIndex(({ id }) => String(id) === subject);
      const first = waiting[at];
      return first && { project, batch: [first, ...waiting.slice(at + 1, at + size)] };
    },
  };
}
