/** Asks for the checks of rules that do not compile, in batches of one project's. */

import { groupBy } from '../../../core/collections.ts';
import { IN_USE, type Lesson } from '../../../core/lesson.ts';
import { EVERYWHERE } from '../../../core/project.ts';
import { wordingOf } from '../../../memory/dismissals.ts';
import { undoneIn } from '../../../memory/happenings.ts';
import { Checks, reviewChecks } from '../../../reflect/check/review.ts';
import type { KnownLesson } from '../../../reflect/known.ts';
import { recordLine } from '../../../reflect/prompt.ts';
import type { Store } from '../../../store/store.ts';
import { inBatches } from './batches.ts';
import { knownIn, mayShow } from './known.ts';
import type { ModelWork, Sources } from './work.ts';

const BATCH_RULES = 40;

type Shown = [id: number, wording: string][];

function madeAdviceByUser(store: Store): (rule: Lesson) => boolean {
  const entries = store.journal.aboutLessons();
  const undone = undoneIn(entries);
  const choices = new Map(
    entries.flatMap((entry) =>
      entry.type === 'edit' && entry.edit.guard && !undone.has(entry.id) ? [[entry.lesson, entry.edit.guard]] : [],
    ),
  );
  return ({ id, text }) => choices.get(id)?.check === null && choices.get(id)?.wording === text;
}

/** A rule from a file has no session to say that its project is excluded. */
function maySend(sources: Sources, rule: Lesson): boolean {
  const { folders, lessons } = sources.store;
  return mayShow(sources, rule) && !folders.pathsOf(lessons.placeOf(rule.id)?.project ?? '').some(sources.isExcluded);
}

function withoutCheck(sources: Sources, project: string): Lesson[] {
  const isAdvice = madeAdviceByUser(sources.store);
  return sources.store.lessons
    .list({ project, statuses: IN_USE, kind: 'semantic' })
    .filter(({ guard, detail }) => !guard && detail.kind === 'semantic' && detail.category === 'rule')
    .filter((rule) => !isAdvice(rule));
}

/** A model that words a rule is asked for its check there and then. */
const cameFromModel = (rule: KnownLesson): boolean => !rule.locked && (rule.isHeard || rule.origin === 'model');

/** By the fold that makes them. A rule is asked about once in each wording. */
function unasked(sources: Sources, project: string): Map<string | undefined, Lesson[]> {
  const { requests, lessons } = sources.store;
  const lookUp = knownIn(sources.store);
  const rules = withoutCheck(sources, project)
    .filter(({ id, text }) => requests.markOf('check', String(id)) !== wordingOf(text))
    .flatMap(({ id }) => lookUp(id) ?? [])
    .filter((rule) => !cameFromModel(rule) && maySend(sources, rule));
  return groupBy(rules, ({ id }) => lessons.placeOf(id)?.fold);
}

const batches = inBatches(BATCH_RULES, unasked);

export const check: ModelWork<Shown, Checks> = {
  kind: 'check',
  reply: Checks,

  owed: batches.owed,

  draw(sources, subject) {
    const batch = batches.batchOf(sources, subject)?.batch;
    if (!batch) return undefined;
    const shown: Shown = batch.map(({ id, text }) => [id, wordingOf(text)]);
    return {
      subject,
      session: batch[0].evidence[0]?.session ?? '',
      covers: shown.map(([id, wording]) => [String(id), wording]),
      shown,
      blocks: { rules: batch.map(({ id, text }) => recordLine({ id, text })) },
    };
  },

  judge(sources, shown, reply) {
    const wordings = new Map(shown);
    const rules = withoutCheck(sources, EVERYWHERE).filter(({ id, text }) => wordings.get(id) === wordingOf(text));
    return reviewChecks(reply, rules);
  },
};
