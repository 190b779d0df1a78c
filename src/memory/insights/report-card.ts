import { sumOf, uniqueBy } from '../../core/collections.ts';
import type { Delivery } from '../../core/delivery.ts';
import type { Lesson } from '../../core/lesson.ts';
import { briefOf, type ReportCard } from '../../core/report.ts';
import type { SummarisedSession } from './history.ts';

function lessonsGiven(id: string, lessons: Lesson[], deliveries: Delivery[]): ReportCard['lessons']['given'] {
  const given = deliveries.flatMap(({ at, lessons: told }) =>
    told.flatMap((number) => {
      const lesson = lessons.find((each) => each.id === number || each.aliases.includes(number));
      return lesson ? { at, lesson } : [];
    }),
  );
  return uniqueBy(given, ({ lesson }) => lesson).map(({ at, lesson }) => {
    const isLapse = lesson.kind === 'gotcha' || lesson.kind === 'semantic';
    const repeated = isLapse && lesson.evidence.some((evidence) => evidence.session === id && evidence.at > at);
    return { ...briefOf(lesson), verified: lesson.verified, repeated };
  });
}

/** `lessons` are those of the session's project and the global ones. `deliveries` are the session's, oldest first. */
export function reportCardOf(session: SummarisedSession, lessons: Lesson[], deliveries: Delivery[]): ReportCard {
  const { id, agent, project, startedAt, endedAt, headless, complete } = session;
  const { setbacks: _, ...summary } = session.summary;
  const taught = lessons.filter(({ evidence }) => evidence.some((each) => each.session === id));
  const isNew = ({ evidence }: Lesson): boolean => evidence[0]?.session === id;
  // A use is dated by the end of the session that gave it.
  const verified = lessons.filter(({ history }) =>
    history.some(({ at, reason }) => at === endedAt && reason.startsWith('Verified')),
  );
  return {
    id,
    agent,
    project,
    startedAt,
    endedAt,
    headless,
    complete,
    ...summary,
    lessons: {
      given: lessonsGiven(id, lessons, deliveries),
      learned: taught.filter(isNew).map(briefOf),
      seenAgain: taught.filter((lesson) => !isNew(lesson)).map(briefOf),
      verified: verified.map(briefOf),
    },
    injectedTokens: sumOf(deliveries, ({ tokens }) => tokens),
  };
}
