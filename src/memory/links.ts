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

/** The lessons that share one file, command or session, by their positions. */
interface Circle {
  weight: number;
  members: number[];
}

/** The circles that each lesson is in. */
function circlesOf(lessons: Linkable[]): Circle[][] {
  const circles = lessons.map((): Circle[] => []);
  for (const { weight, namesOf } of TIES) {
    const sharers = new Map<string | null, number[]>();
    lessons.forEach((lesson, index) => {
      for (const name of namesOf(lesson)) if (!sharers.get(name)?.push(index)) sharers.set(name, [index]);
    });
    sharers.delete(null);
    for (const members of sharers.values()) {
      if (members.length < 2 || members.length > MAX_SHARERS) continue;
      const circle = { weight: weight / members.length, members };
      for (const index of members) circles[index]?.push(circle);
    }
  }
  return circles;
}

/** The positions of the closest, which within a single circle are simply the oldest. */
function closestIn(circles: Circle[]): number[] {
  if (circles.length < 2) return circles[0]?.members ?? [];
  const strengths = new Map<number, number>();
  for (const { weight, members } of circles)
    for (const member of members) strengths.set(member, (strengths.get(member) ?? 0) + weight);
  return [...strengths.keys()].sort((a, b) => (strengths.get(b) ?? 0) - (strengths.get(a) ?? 0) || a - b);
}

/** For each lesson in turn, the ids of those with which it shares the most files, commands and sessions. */
export function linksAmong(lessons: Linkable[]): number[][] {
  return circlesOf(lessons).map((circles, own) =>
    closestIn(circles)
      .filter((index) => index !== own)
      .slice(0, MAX_LINKS)
      .map((index) => lessons[index]?.id ?? 0),
  );
}
