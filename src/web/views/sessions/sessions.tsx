import type { VNode } from 'preact';
import { daysText, durationText } from '../../../core/figures.ts';
import type { ReportCard, ReportPage } from '../../../core/report.ts';
import { titleOf } from '../../../core/report-words.ts';
import { countOf } from '../../../core/text.ts';
import { spanOfDay } from '../../../core/time.ts';
import { useApi } from '../../client/use-api.ts';
import { useNamer } from '../../client/use-namer.ts';
import { Button } from '../../parts/button.tsx';
import { Empty, Loaded, Page } from '../../parts/layout.tsx';
import { dayText, dotted } from '../../parts/prose.tsx';
import { PAGE_SIZE, Pager, Row, Split, useOffset } from '../../parts/split.tsx';
import { filterBy, usePlace } from '../../state/place.ts';
import { SessionBadges, SessionDetail } from './report-card.tsx';

function noteOf(
  { project, startedAt, endedAt, activeSeconds, lessons: { learned } }: ReportCard,
  agent?: string,
): string {
  return dotted(
    project,
    agent,
    daysText(startedAt, endedAt, dayText),
    durationText(activeSeconds),
    learned.length > 0 && countOf(learned.length, 'new lesson'),
  );
}

function NoSessions(): VNode {
  const { day } = usePlace().params;
  if (day && spanOfDay(day))
    return <Empty title="No session on that day" text="Try another day, or another project." />;
  return <Empty title="No sessions yet" text="Each session with your agent gets a report card here." />;
}

function DayFilter({ day }: { day: string }): VNode {
  return (
    <search class="filters">
      <label class="day-field">
        Day
        <input type="date" value={day} onChange={({ currentTarget }) => filterBy({ day: currentTarget.value })} />
      </label>
      {day && <Button label="Any day" onPress={() => filterBy({ day: undefined })} />}
    </search>
  );
}

function SessionList({ page: { sessions, next } }: { page: ReportPage }): VNode {
  const offset = useOffset();
  const name = useNamer();
  return (
    <>
      {sessions.length === 0 && offset === 0 && <NoSessions />}
      <ul class="rows" aria-label="Sessions">
        {sessions.map((card) => (
          <Row key={card.id} id={card.id} text={titleOf(card)}>
            <SessionBadges card={card} />
            {noteOf(card, name(card.agent))}
          </Row>
        ))}
      </ul>
      <Pager shown={sessions.length} hasMore={next !== null} />
    </>
  );
}

export function SessionsPage(): VNode {
  const { project, day = '' } = usePlace().params;
  const asked = useApi('GET /v1/sessions', { project, ...spanOfDay(day), cursor: useOffset(), limit: PAGE_SIZE });
  return (
    <Page title="Sessions" note="What each one did, was told and taught. The latest first.">
      <DayFilter day={day} />
      <Split detail={(id) => <SessionDetail id={id} />}>
        <Loaded asked={asked}>{(page) => <SessionList page={page} />}</Loaded>
      </Split>
    </Page>
  );
}
