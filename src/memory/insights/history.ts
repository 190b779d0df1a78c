import type { Delivery } from '../../core/delivery.ts';
import { isOpen, type Lesson } from '../../core/lesson.ts';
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
  /** Oldest first. */
  deliveries: Delivery[];
}

/** A pitfall or rule that sessions taught, and that nobody has dropped or disproved. */
export function canRepeat({ kind, status, source }: Lesson): boolean {
  return (kind === 'gotcha' || kind === 'semantic') && isOpen(status) && source === undefined;
}

/** The name of the project that a lesson is for, or null when it is for all. */
export const audienceOf = ({ scope, project }: Lesson): string | null => (scope === 'global' ? null : project);
