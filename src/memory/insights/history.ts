import { sumOf } from '../../core/collections.ts';
import type { Delivery } from '../../core/delivery.ts';
import { type BySession, isOpen, type Lesson } from '../../core/lesson.ts';
import type { SessionSummary } from '../../core/summary.ts';
import type { PastSession } from '../draft.ts';

export interface SummarisedSession extends PastSession {
  /** The project's name. */
  project: string;
  complete: boolean;
  summary: SessionSummary;
}

/** All that insights are drawn from. */
export interface History {
  /** Latest first. */
  sessions: SummarisedSession[];
  lessons: Lesson[];
  bySession: Map<number, BySession>;
  /** Oldest first. */
  deliveries: Delivery[];
}

/** Enough of every project's history to see what they share. */
export interface AllProjects {
  sessions: Pick<SummarisedSession, 'id' | 'project'>[];
  lessons: Lesson[];
}

/** A pitfall or rule that sessions taught, and that nobody has dropped or disproved. */
export function canRepeat({ kind, status, source }: Lesson): boolean {
  return (kind === 'gotcha' || kind === 'semantic') && isOpen(status) && source === undefined;
}

/** The name of the project that a lesson is for, or null when it is for all. */
export const audienceOf = ({ scope, project }: Lesson): string | null => (scope === 'global' ? null : project);

/** A global lesson with only the evidence and the cost that these sessions gave it. Nothing, if they never met it. */
export function asMetIn(sessions: Set<string | null>, lesson: Lesson, totals?: BySession): Lesson | [] {
  if (lesson.scope !== 'global') return lesson;
  const evidence = lesson.evidence.filter(({ session }) => sessions.has(session));
  if (evidence.length === 0) return [];
  const cost = sumOf(evidence, ({ session }) => totals?.calls[session ?? ''] ?? 0);
  const detail = lesson.detail.kind === 'gotcha' ? { ...lesson.detail, cost } : lesson.detail;
  return { ...lesson, detail, evidence, frequency: evidence.length };
}
