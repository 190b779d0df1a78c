import { groupBy, unique } from '../core/collections.ts';
import type { Lesson } from '../core/lesson.ts';

const MAX_LINKS = 5;
/** What this many lessons share, such as `git commit` or one long session, relates none of them. */
const MAX_SHARERS = 12;
const WEIGHTS = { file: 3, command: 2, session: 1 };

type Linkable = Pick<Lesson, 'id' | 'files' | 'commands' | 'evidence'>;

function tiesOf({ files, commands, evidence }: Linkable): [string, number][] {
  const sessions = unique(evidence.flatMap(({ session }) => session ?? []));
  return [
    ...files.map((file): [string, number] => [`file ${file}`, WEIGHTS.file]),
    ...commands.map((command): [string, number] => [`command ${command}`, WEIGHTS.command]),
    ...sessions.map((session): [string, number] => [`session ${session}`, WEIGHTS.session]),
  ];
}

/** For each lesson, those with which it shares the most files, commands and sessions. */
export function linksAmong(lessons: Linkable[]): Map<number, number[]> {
  const ties = lessons.map(tiesOf);
  const sharers = groupBy(
    ties.flatMap((own, index) => own.map(([name]) => ({ name, index }))),
    ({ name }) => name,
  );

  return new Map(
    lessons.map(({ id }, index) => {
      const strengths = new Map<number, number>();
      for (const [name, weight] of ties[index] ?? []) {
        const others = sharers.get(name) ?? [];
        if (others.length > MAX_SHARERS) continue;
        for (const other of others)
          strengths.set(other.index, (strengths.get(other.index) ?? 0) + weight / others.length);
      }
      strengths.delete(index);
      const strongest = [...strengths].sort(([a, ofA], [b, ofB]) => ofB - ofA || a - b).slice(0, MAX_LINKS);
      return [id, strongest.flatMap(([other]) => lessons[other]?.id ?? [])];
    }),
  );
}
