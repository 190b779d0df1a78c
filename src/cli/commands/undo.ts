import { type Invocation, lessonId, report } from '../command.ts';
import { lessonWithTraits } from '../views/lesson.ts';

export async function run(invocation: Invocation): Promise<void> {
  const lesson = await invocation.api('POST /v1/lessons/:id/undo', { id: lessonId(invocation.args[0]) });
  report(invocation, lesson, () => [`Undone. #${lesson.id} is ${lesson.status}:`, ...lessonWithTraits(lesson)]);
}
