import type { Verdict } from '../core/api/model.ts';
import type { Finding } from '../core/finding.ts';
import type { Action, Dismissal } from '../core/journal.ts';
import type { Lesson } from '../core/lesson.ts';
import { dismissalReason, wordingOf } from '../memory/dismissals.ts';

/** One proposal's fate, and what to journal for it. Nothing that a model says reaches the store in any other way. */
export interface Ruling {
  verdict: Verdict;
  finding?: Finding;
  /** What it does to a lesson that is already known. */
  action?: Extract<Action, { type: 'retraction' | 'dismissal' }>;
}

type Subject = Pick<Lesson, 'id' | 'kind' | 'text' | 'lastSeen'>;

/** A verdict on a model's wish to take a lesson away. */
export function verdictOn({ id, kind, text }: Subject, outcome: Verdict['outcome'], reason: string): Verdict {
  return { kind, op: 'DELETE', proposed: text, outcome, reason, lesson: id, text, quote: null };
}

export function dismissal(lesson: Subject, why: Pick<Dismissal, 'as' | 'twin'>): Ruling {
  const { id, text, lastSeen } = lesson;
  return {
    verdict: verdictOn(lesson, 'deleted', dismissalReason(why)),
    action: { type: 'dismissal', lesson: id, ...why, wording: wordingOf(text), lastSeen },
  };
}
