import type { Verdict } from '../core/api/model.ts';
import type { Finding } from '../core/finding.ts';
import type { Action, Dismissal } from '../core/journal.ts';
import type { Lesson } from '../core/lesson.ts';
import { clip, oneLine } from '../core/text.ts';
import { dismissalReason, wordingOf } from '../memory/dismissals.ts';

/** One proposal's fate, and what to journal for it. Nothing that a model says reaches the store in any other way. */
export interface Ruling {
  verdict: Verdict;
  finding?: Finding;
  /** What it does to a lesson that is already known. */
  action?: Extract<Action, { type: 'retraction' | 'dismissal' | 'proposal' }>;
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

const MAX_QUOTED_CHARS = 100;

const OPENINGS: Record<Verdict['outcome'], string> = {
  active: 'Kept',
  updated: 'Updated',
  candidate: 'Kept for review',
  deleted: 'Took away',
  known: 'Already known',
  dropped: 'Dropped',
};

function lineOf({ outcome, lesson, text, proposed, reason }: Verdict): string {
  const name = lesson === null ? '' : ` #${lesson}`;
  const words = oneLine(text ?? proposed);
  if (outcome === 'active') return `${OPENINGS[outcome]}${name}: "${words}"`;
  return `${OPENINGS[outcome]}${name}: "${clip(words, MAX_QUOTED_CHARS)}" (${reason})`;
}

/** What a reply came to, a line for each proposal, with what was kept first. */
export function outcomeInWords(verdicts: Verdict[]): string {
  const lines = Object.keys(OPENINGS).flatMap((outcome) =>
    verdicts.filter((each) => each.outcome === outcome).map(lineOf),
  );
  return [...new Set(lines)].join('\n') || 'Nothing was proposed, so nothing changed.';
}

/** The rest of a verdict on a proposal that came to nothing. */
export const UNSTORED = { outcome: 'dropped', lesson: null, text: null, quote: null } as const;
