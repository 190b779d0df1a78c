import type { VNode } from 'preact';
import type { Overview } from '../../../core/api/lessons.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { whereOf } from '../../../core/lesson-words.ts';
import { countOf } from '../../../core/text.ts';
import { Panel } from '../../parts/layout.tsx';
import { LessonLinks } from '../../parts/lesson-links.tsx';
import { dayText, dotted } from '../../parts/words.ts';
import { hrefTo } from '../../state/place.ts';

const SHOWN = 5;

export function HighlightLists({ overview }: { overview: Overview }): VNode {
  const best = (field: 'pitfalls' | 'rules'): Lesson[] =>
    [...overview.projects, overview.everywhere]
      .flatMap((group) => group[field])
      .sort((a, b) => b.frequency - a.frequency)
      .slice(0, SHOWN);
  const seeAll = (kind: Lesson['kind']): VNode => <a href={hrefTo('lessons', undefined, { kind })}>See all</a>;
  return (
    <>
      <Panel title="Most repeated pitfalls" action={seeAll('gotcha')}>
        <LessonLinks
          lessons={best('pitfalls')}
          noteOf={(lesson) => dotted(whereOf(lesson), countOf(lesson.frequency, 'session'))}
          instead="None so far. A pitfall is learned when a call fails for a reason that will last."
        />
      </Panel>
      <Panel title="Rules" action={seeAll('semantic')}>
        <LessonLinks
          lessons={best('rules')}
          noteOf={(lesson) => dotted(whereOf(lesson), `since ${dayText(lesson.firstSeen)}`)}
          instead="None so far. Tell the agent “from now on, …”, or add one under Lessons."
        />
      </Panel>
    </>
  );
}
