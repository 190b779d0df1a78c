import { Problem } from '../core/errors.ts';
import type { Lesson } from '../core/lesson.ts';
import { clip } from '../core/text.ts';
import type { StoredSession } from '../store/sessions.ts';
import type { Runtime } from './runtime.ts';

/** Finds a session by its id, or by as much of the start as tells it from the others. */
export function sessionNamed({ store }: Runtime, typed: string): StoredSession {
  const find = (id: string): StoredSession | undefined =>
    store.erasure.isForgotten(id) ? undefined : store.sessions.find(id);
  const exact = find(typed);
  if (exact) return exact;
  const [only, ...others] = store.sessions.idsStartingWith(typed).flatMap((id) => find(id) ?? []);
  const shown = `"${clip(typed, 60)}"`;
  if (!only)
    throw new Problem(
      'session_not_found',
      `No session ${shown} has been read. \`saidonce report --list\` shows the latest.`,
      404,
    );
  if (others.length === 0) return only;
  const ids = [only, ...others].map(({ id }) => id).join(', ');
  throw new Problem('ambiguous_session', `More than one session starts with ${shown}: ${ids}.`, 400);
}

export function lessonNamed({ store }: Runtime, id: number): Lesson {
  const lesson = store.lessons.find(id);
  if (!lesson)
    throw new Problem('lesson_not_found', `There is no lesson #${id}. \`saidonce list --all\` shows them all.`, 404);
  return lesson;
}
