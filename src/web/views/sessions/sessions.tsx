import type { VNode } from 'preact';
import { durationText } from '../../../core/figures.ts';
import type { ReportCard, ReportPage } from '../../../core/report.ts';
import { titleOf } from '../../../core/report-words.ts';
import { countOf } from '../../../core/text.ts';
import { useApi } from '../../client/use-api.ts';
import { Empty, Loaded, Page } from '../../parts/layout.tsx';
import { dayText, dotted } from '../../parts/prose.tsx';
import { PAGE_SIZE, Pager, Row, Split, useOffset } from '../../parts/split.tsx';
import { useProject } from '../../state/place.ts';
import { SessionBadges, SessionDetail } from './report-card.tsx';

function noteOf({ project, endedAt, activeSeconds, lessons: { learned } }: ReportCard): string {
  return dotted(
    project,
    dayText(endedAt),
    durationText(activeSeconds),
    learned.length > 0 && countOf(learned.length, 'new lesson'),
  );
}

function SessionList({ page: { sessions, next } }: { page: ReportPage }): VNode {
  return (
    <>
      {sessions.length === 0 && (
        <Empty title="No sessions yet" text="Each session with Claude Code gets a report card here." />
      )}
      <ul class="rows" aria-label="Sessions">
        {sessions.map((card) => (
          <Row key={card.id} id={card.id} text={titleOf(card)}>
            <SessionBadges card={card} />
            {noteOf(card)}
          </Row>
        ))}
      </ul>
      <Pager shown={sessions.length} hasMore={next !== null} />
    </>
  );
}

export function SessionsPage(): VNode {
  const asked = useApi('GET /v1/sessions', { project: useProject(), cursor: useOffset(), limit: PAGE_SIZE });
  return (
    <Page title="Sessions" note="What each one did, was told and taught. The latest first.">
      <Split detail={(id) => <SessionDetail id={id} />}>
        <Loaded asked={asked}>{(page) => <SessionList page={page} />}</Loaded>
      </Split>
    </Page>
  );
}
