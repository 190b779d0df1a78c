import type { Lesson } from '../core/lesson.ts';

const MAX_LINKS = 5;
/** What this many lessons share, such as `git commit` or one long session, relates none of them. */
const MAX_SHARERS = 12;

type Linkable = Pick<Lesson, 'id' | 'files' | 'commands' | 'evidence'>;

const TIES: { weight: number; namesOf: (lesson: Linkable) => (string | null)[] }[] = [
  { weight: 3, namesOf: ({ files }) => files },
  { weight: 2, namesOf: ({ commands }) => commands },
  { weight: 1, namesOf: ({ evidence }) => evidence.map(({ session }) => session) },
];

/** For each name, the positions of the lessons that have it. */
function sharersOf(lessons: Linkable[], namesOf: (lesson: Linkable) => (string | null)[]): Iterable<number[]> {
  const sharers = new Map<string | null, number[]>();
  lessons.forEach((lesson, index) => {
    for (const name of namesOf(lesson)) if (!sharers.get(name)?.push(index)) sharers.set(name, [index]);
  });
  sharers.delete(null);
  return sharers.values();
}

/** For each lesson that shares files, commands or sessions with others, those with which it shares the most. */
export function linksAmong(lessons: Linkable[]): Map<number, number[]> {
  const strengths = new Map<number, Map<number, number>>();
  for (const { weight, namesOf } of TIES) {
    for (const sharers of sharersOf(lessons, namesOf)) {
      if (sharers.length < 2 || sharers.length > MAX_SHARERS) continue;
      for (const index of sharers) {
        const own = strengths.get(index) ?? new Map<number, number>();
        strengths.set(index, own);
        for (const other of sharers)
          if (other !== index) own.set(other, (own.get(other) ?? 0) + weight / sharers.length);
      }
    }
  }

  const idAt = (index: number): number => lessons[index]?.id ?? 0;
  const strongest = (own: Map<number, number>): number[] =>
    [...own.keys()].sort((a, b) => (own.get(b) ?? 0) - (own.get(a) ?? 0) || a - b).slice(0, MAX_LINKS);
  return new Map([...strengths].map(([index, own]) => [idAt(index), strongest(own).map(idAt)]));
}
