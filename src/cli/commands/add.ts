import { consequencesOf } from '../../core/lesson-words.ts';
import { type Invocation, report } from '../command.ts';
import { wrap } from '../terminal.ts';
import { lessonWithTraits } from '../views/lesson.ts';

export async function run(invocation: Invocation<{ global?: boolean }>): Promise<void> {
  const { api, args, options, place } = invocation;
  const lesson = await api('POST /v1/lessons', {
    ...place,
    text: args.join(' '),
    scope: options.global ? 'global' : undefined,
  });
  report(invocation, lesson, () => [
    lesson.history.length > 1 ? 'That is already known, and active:' : 'Added:',
    ...lessonWithTraits(lesson),
    ...consequencesOf(lesson).map((sentence) => wrap('', sentence)),
  ]);
}
