import type { LessonChange } from '../../../core/api/files.ts';
import { compareText } from '../../../core/text.ts';
import { changesSince, type ReportedState, reportedStateOf } from '../../../memory/news.ts';
import type { Store } from '../../../store/store.ts';

export interface News {
  changes: LessonChange[];
  /** Of the lessons that changed. */
  marks: ReportedState[];
  gone: number[];
}

/** What happened since lessons were last reported. `project` is a project's id, or `EVERYWHERE`. */
export function news(store: Store, { project, now }: { project: string; now: string }): News {
  const marks = new Map(store.reported.all().map((mark) => [mark.lesson, mark]));
  const changed = store.lessons
    .list({ project })
    .map((lesson) => ({ lesson, changes: changesSince(lesson, marks.get(lesson.id)) }))
    .filter(({ changes }) => changes.length > 0);
  const logged = changed.flatMap(({ lesson: { id, text, scope, project: name }, changes }) =>
    changes.map((change) => ({ ...change, lesson: id, project: scope === 'global' ? null : name, text })),
  );
  const gone = [...marks.keys()].filter((id) => !store.lessons.placeOf(id));
  const departures = gone.map((id): LessonChange => {
    const heir = store.lessons.find(id);
    const reason = heir ? `Merged into #${heir.id}` : 'Forgotten, or no longer borne out';
    return { at: now, op: 'DELETE', reason, lesson: id, project: null, text: '' };
  });
  return {
    changes: [...logged.sort((a, b) => compareText(a.at, b.at)), ...departures],
    marks: changed.map(({ lesson }) => reportedStateOf(lesson)),
    gone,
  };
}
