import { hashOf } from '../core/hash.ts';
import { type HistoryEntry, isOpen, type Lesson, type Status } from '../core/lesson.ts';

/** Enough of a lesson to tell later what changed, and none of its words. */
export interface ReportedState {
  lesson: number;
  status: Status;
  wording: string;
  /** When each line of its log happened. */
  happenings: string[];
}

export const reportedStateOf = ({ id, status, text, history }: Lesson): ReportedState => ({
  lesson: id,
  status,
  wording: hashOf(text),
  happenings: history.map(({ at }) => at),
});

/** The lines of a log that are new. Late evidence puts them anywhere, even before the first. */
function newLines({ history }: Lesson, { happenings }: ReportedState): HistoryEntry[] {
  const unmatched = [...happenings];
  return history.flatMap((change) => {
    const index = unmatched.indexOf(change.at);
    if (index < 0)
      return change.op === 'ADD' ? { ...change, op: 'NOOP', reason: 'Seen in an earlier session' } : change;
    unmatched.splice(index, 1);
    return [];
  });
}

/** What happened to a lesson since it was marked. A refold can change it without a new line in its log to say so. */
export function changesSince(lesson: Lesson, mark: ReportedState | undefined): HistoryEntry[] {
  if (!mark) return lesson.history;
  const changes = newLines(lesson, mark);
  const { status, text, lastSeen: at } = lesson;
  if (changes.some(({ op }) => op !== 'NOOP')) return changes;
  if (status !== mark.status) {
    const op = isOpen(status) ? 'UPDATE' : 'DELETE';
    return [...changes, { at, op, reason: `It was ${mark.status}, and is now ${status}` }];
  }
  return hashOf(text) === mark.wording ? changes : [...changes, { at, op: 'UPDATE', reason: 'Reworded' }];
}
