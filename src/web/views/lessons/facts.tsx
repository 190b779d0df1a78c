import type { VNode } from 'preact';
import { percent } from '../../../core/figures.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { ORIGIN_NAMES, particularsOf, trackRecordOf, whenOf, whereOf } from '../../../core/lesson-words.ts';
import { type Fact, FactList } from '../../parts/facts.tsx';
import { LessonIds } from '../../parts/lesson-links.tsx';
import { dayText } from '../../parts/words.ts';
import { hrefTo } from '../../state/place.ts';

export function LessonFacts({ lesson }: { lesson: Lesson }): VNode {
  const { id, kind, origin, confidence, detail, files, source, conflicts, links, aliases } = lesson;
  const linked = (ids: number[]): VNode | false => ids.length > 0 && <LessonIds ids={ids} />;
  const facts: Fact[] = [
    ...particularsOf(detail),
    ['For', whereOf(lesson)],
    ['Origin', `${ORIGIN_NAMES[origin]}, confidence ${percent(confidence)}`],
    ['Seen', whenOf(lesson, dayText)],
    ...trackRecordOf(lesson),
    ['Files', files.map((file) => `\`${file}\``).join(' ')],
    ['Stated in', source],
    ['Guard', kind === 'semantic' && <a href={hrefTo('guards', id)}>See its check and scorecard</a>],
    ['Conflicts', linked(conflicts)],
    ['Related', linked(links)],
    ['Was also', aliases.map((alias) => `#${alias}`).join(', ')],
  ];
  return <FactList facts={facts} />;
}
