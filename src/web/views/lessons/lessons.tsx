import type { VNode } from 'preact';
import type { LessonPage } from '../../../core/api/lessons.ts';
import { whereOf } from '../../../core/lesson-words.ts';
import { countOf } from '../../../core/text.ts';
import { useApi } from '../../client/use-api.ts';
import { LessonBadges } from '../../parts/badge.tsx';
import { Empty, Loaded, Page } from '../../parts/layout.tsx';
import { dayText, dotted } from '../../parts/prose.tsx';
import { PAGE_SIZE, Pager, Row, Split, useOffset } from '../../parts/split.tsx';
import { AddRule } from './add-rule.tsx';
import { LessonDetail } from './detail.tsx';
import { Filters, useFilters } from './filters.tsx';

function NoLessons({ byStatus }: Pick<LessonPage, 'byStatus'>): VNode {
  const { q, kind, origin } = useFilters();
  if (Object.keys(byStatus).length > 0)
    return <Empty title="None with this status" text="The tabs above show where the others are." />;
  if (q || kind || origin) return <Empty title="No lesson matches" text="Try other words, or fewer filters." />;
  return (
    <Empty
      title="No lessons yet"
      text="They come from rules that you state, calls that fail and fixes that work. You can also add a rule yourself."
    />
  );
}

function LessonList({ page: { lessons, total, byStatus } }: { page: LessonPage }): VNode {
  const offset = useOffset();
  return (
    <>
      {total === 0 && offset === 0 && <NoLessons byStatus={byStatus} />}
      <ul class="rows" aria-label="Lessons">
        {lessons.map((lesson) => (
          <Row key={lesson.id} id={lesson.id} text={lesson.text}>
            <LessonBadges lesson={lesson} />
            {dotted(
              `#${lesson.id}`,
              whereOf(lesson),
              lesson.frequency > 1 && countOf(lesson.frequency, 'session'),
              dayText(lesson.lastSeen),
            )}
          </Row>
        ))}
      </ul>
      <Pager shown={lessons.length} total={total} hasMore={offset + lessons.length < total} />
    </>
  );
}

export function LessonsPage(): VNode {
  const asked = useApi('GET /v1/browse', { ...useFilters(), offset: useOffset(), limit: PAGE_SIZE });
  return (
    <Page title="Lessons" note="Everything that was learned, each with its evidence." action={<AddRule />}>
      <Filters byStatus={asked.data?.byStatus} />
      <Split detail={(id) => <LessonDetail id={id} />}>
        <Loaded asked={asked}>{(page) => <LessonList page={page} />}</Loaded>
      </Split>
    </Page>
  );
}
