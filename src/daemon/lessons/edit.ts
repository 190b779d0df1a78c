import type { LessonEdit } from '../../core/api/steering.ts';
import { Problem } from '../../core/errors.ts';
import type { Lesson } from '../../core/lesson.ts';
import { record } from '../learning/journal.ts';
import type { LearningEngine } from '../learning/learner.ts';
import { lessonNamed } from '../lookup.ts';
import { lessonText } from './add.ts';

function refusalOf({ id, project, detail, source }: Lesson, edit: LessonEdit): string | undefined {
  if (Object.values(edit).every((value) => value === undefined))
    return 'Nothing to change: give a text, pin, scope or status.';
  if (edit.scope === 'project' && project === null)
    return `#${id} never belonged to a project. Add it in the one that it is for.`;
  if (edit.approved !== undefined && detail.kind !== 'gotcha')
    return `#${id} is no pitfall, so it has no remedy to approve.`;
  if (edit.text !== undefined && source) return `#${id} comes from ${source}. Change it there.`;
  return undefined;
}

export async function editLesson(
  engine: LearningEngine,
  { id, ...edit }: LessonEdit & { id: number },
): Promise<Lesson> {
  await engine.learner.change(() => {
    const lesson = lessonNamed(engine, id);
    const refusal = refusalOf(lesson, edit);
    if (refusal) throw new Problem('invalid_edit', refusal, 400);
    record(engine, {
      type: 'edit',
      lesson: lesson.id,
      edit: edit.text === undefined ? edit : { ...edit, text: lessonText(edit.text) },
    });
  });
  return lessonNamed(engine, id);
}

export async function undoLatest(engine: LearningEngine, { id }: { id: number }): Promise<Lesson> {
  await engine.learner.change(() => {
    const action = engine.store.lessons.undoOf(lessonNamed(engine, id).id);
    if (!action) throw new Problem('nothing_to_undo', `#${id} has no change to undo.`, 409);
    record(engine, action);
  });
  return lessonNamed(engine, id);
}
