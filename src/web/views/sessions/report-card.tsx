import type { VNode } from 'preact';
import { KIND_NAMES } from '../../../core/lesson-words.ts';
import type { LessonBrief, ReportCard } from '../../../core/report.ts';
import { reportRows, titleOf } from '../../../core/report-words.ts';
import { useApi } from '../../client/use-api.ts';
import { useNamer } from '../../client/use-namer.ts';
import { Badge } from '../../parts/badge.tsx';
import { Forget } from '../../parts/forget.tsx';
import { FactList, Loaded, Section } from '../../parts/layout.tsx';
import { LessonLinks, Quotes } from '../../parts/lesson-links.tsx';
import { dotted, numberText, StoredText, spanText } from '../../parts/prose.tsx';

export function SessionBadges({ card: { outcome, taskType, headless, complete } }: { card: ReportCard }): VNode {
  const words = [complete ? outcome : 'open', taskType, ...(headless ? ['headless'] : [])];
  return <>{words.map((word) => word !== 'unknown' && <Badge key={word} word={word} />)}</>;
}

function Tallies({ card: { activity, filesModified, lessons } }: { card: ReportCard }): VNode {
  const tallies = {
    Calls: activity.calls,
    Failures: activity.failures,
    Files: filesModified.length,
    Learned: lessons.learned.length,
  };
  return (
    <dl class="tallies">
      {Object.entries(tallies).map(([label, count]) => (
        <div key={label}>
          <dt class="meta">{label}</dt>
          <dd>{numberText(count)}</dd>
        </div>
      ))}
    </dl>
  );
}

type Listed = LessonBrief & { verified?: boolean; repeated?: boolean };

function LessonsOf({ title, lessons }: { title: string; lessons: Listed[] }): VNode | null {
  const noteOf = ({ kind, status, verified, repeated }: Listed): string =>
    dotted(
      KIND_NAMES[kind],
      status !== 'active' && status,
      verified && 'verified',
      repeated && 'came up again all the same',
    );
  if (lessons.length === 0) return null;
  return (
    <Section title={title}>
      <LessonLinks lessons={lessons} noteOf={noteOf} />
    </Section>
  );
}

export function SessionDetail({ id }: { id: string }): VNode {
  const name = useNamer();
  return (
    <Loaded asked={useApi('GET /v1/sessions/:id', { id })}>
      {(card) => (
        <>
          <p class="meta">
            <SessionBadges card={card} />
            {dotted(card.project, name(card.agent), card.branch, spanText(card.startedAt, card.endedAt))}
          </p>
          <h2 class="statement">
            <StoredText text={titleOf(card)} />
          </h2>
          <Tallies card={card} />
          <FactList facts={[...reportRows(card), ['Session', card.id]]} />
          {card.corrections.afterDone.length > 0 && (
            <Section title="Said after the work was called done">
              <Quotes evidence={card.corrections.afterDone} />
            </Section>
          )}
          <LessonsOf title="Given" lessons={card.lessons.given} />
          <LessonsOf title="Verified by this session" lessons={card.lessons.verified} />
          <LessonsOf title="Learned" lessons={card.lessons.learned} />
          <LessonsOf title="Seen again" lessons={card.lessons.seenAgain} />
          <div class="actions">
            <Forget name="this session" subject={{ session: card.id }} />
          </div>
        </>
      )}
    </Loaded>
  );
}
