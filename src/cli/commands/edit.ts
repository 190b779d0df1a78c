import type { LessonEdit } from '../../core/api/steering.ts';
import { type Invocation, lessonId, report } from '../command.ts';
import { dim } from '../terminal.ts';
import { lessonWithTraits } from '../views/lesson.ts';

type Options = Pick<LessonEdit, 'text' | 'scope' | 'status'> & { pin?: true; unpin?: true; approve?: true };

export async function run(invocation: Invocation<Options>): Promise<void> {
  const { text, scope, status, pin, unpin, approve } = invocation.options;
  const edit = { text, scope, status, pinned: unpin ? false : pin, approved: approve };
  const lesson = await invocation.api('PATCH /v1/lessons/:id', { id: lessonId(invocation.args[0]), ...edit });
  report(invocation, lesson, () => [
    ...lessonWithTraits(lesson),
    dim(`\`saidonce undo ${lesson.id}\` takes this back.`),
  ]);
}
