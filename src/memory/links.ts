/** Lessons are linked by the files, commands and sessions that they share. The store finds the closest as one is read. */
import type { Finding } from '../core/finding.ts';
import { hashOf } from '../core/hash.ts';
import { isOpen, type Lesson } from '../core/lesson.ts';

const BONDS: { weight: number; namesOf: (lesson: Lesson) => string[] }[] = [
  { weight: 3, namesOf: ({ files }) => files },
  { weight: 2, namesOf: ({ commands }) => commands },
  { weight: 1, namesOf: ({ evidence }) => evidence.flatMap(({ session }) => session ?? []) },
];

/** A circle is the open lessons of one fold that share one name. Gives the weight of each that a lesson is in. */
export function circlesOf(fold: string, lesson: Lesson): Record<string, number> {
  const bonds = isOpen(lesson.status) ? BONDS : [];
  return Object.fromEntries(
    bonds.flatMap(({ weight, namesOf }) =>
      namesOf(lesson).map((name) => [hashOf(`${fold} ${weight} ${name}`), weight]),
    ),
  );
}

/** Orders lessons that are equally close by their first findings, since ids depend on when a file was read. */
export const seniorityOf = ({ id, evidence }: Finding): string => `${evidence.at} ${hashOf(id).slice(0, 6)}`;
