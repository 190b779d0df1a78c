import { sumOf } from '../core/collections.ts';
import type { Lesson } from '../core/lesson.ts';

const MILESTONES = [5, 10, 20, 50, 100];

export interface Experience {
  /** One for every rule learned. */
  points: number;
  reached: number[];
  next: number | null;
}

/** A rule counts once it has been in force, even if a later one replaced it. What was only imported does not. */
export function experienceOf(counts: (Pick<Lesson, 'kind' | 'origin' | 'status'> & { count: number })[]): Experience {
  const learned = counts.filter(
    ({ kind, origin, status }) =>
      kind === 'semantic' && origin !== 'imported' && status !== 'candidate' && status !== 'rejected',
  );
  const points = sumOf(learned, ({ count }) => count);
  return {
    points,
    reached: MILESTONES.filter((milestone) => milestone <= points),
    next: MILESTONES.find((milestone) => milestone > points) ?? null,
  };
}
