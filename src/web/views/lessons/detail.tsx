import type { VNode } from 'preact';
import { percent } from '../../../core/figures.ts';
import type { Lesson } from '../../../core/lesson.ts';
import {
  audienceOf,
  changesOf,
  ORIGIN_NAMES,
  particularsOf,
  trackRecordOf,
  whenOf,
} from '../../../core/lesson-words.ts';
import { plain } from '../../../core/text.ts';
import { api } from '../../client/api.ts';
import { editLessons, undoOf } from '../../client/edits.ts';
import { useApi } from '../../client/use-api.ts';
import { useNamer } from '../../client/use-namer.ts';
import { LessonBadges } from '../../parts/badge.tsx';
import { Button } from '../../parts/button.tsx';
import { Abridged, Callout, type Fact, FactList, Loaded, Section } from '../../parts/layout.tsx';
import { LessonIds, Quotes } from '../../parts/lesson-links.tsx';
import { dayText, StoredText } from '../../parts/prose.tsx';
import { act } from '../../state/notice.ts';
import { hrefTo } from '../../state/place.ts';
import { LessonActions } from './actions.tsx';

function LessonFacts({ lesson }: { lesson: Lesson }): VNode {
  const { id, kind, origin, confidence, detail, files, source, conflicts, links, aliases } = lesson;
  const name = useNamer();
  const linked = (ids: number[]): VNode | false => ids.length > 0 && <LessonIds ids={ids} />;
  const facts: Fact[] = [
    ...particularsOf(detail),
    ['For', audienceOf(lesson, name)],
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

/** To take back that a lesson was learned is to drop it, and the button for that says so. */
function UndoLatest({ lesson: { id, status } }: { lesson: Lesson }): VNode | null {
  const { data } = useApi('GET /v1/lessons/:id/undo', { id });
  if (!data?.possible || data.status === 'rejected') return null;
  const undo = (): Promise<boolean> =>
    act(async () => {
      const after = await api('POST /v1/lessons/:id/undo', { id });
      const outcome = after.status === status ? '' : ` It is now ${after.status}.`;
      return { text: `Took back the latest change to #${id}.${outcome}`, undo: undoOf(id, after) };
    });
  return (
    <div class="actions">
      <Button label="Undo the latest change" onPress={undo} />
    </div>
  );
}

/** The latest first. */
function LessonHistory({ lesson }: { lesson: Lesson }): VNode {
  return (
    <Section title="History">
      <Abridged kind="timeline">
        {changesOf(lesson)
          .toReversed()
          .map(({ at, op, reason }) => (
            <li>
              <time dateTime={at}>{dayText(at)}</time>
              <span class="op">{op}</span>
              <span>
                <StoredText text={reason} />
              </span>
            </li>
          ))}
      </Abridged>
      <UndoLatest lesson={lesson} />
    </Section>
  );
}

function HeldBack({ lesson: { id, detail } }: { lesson: Lesson }): VNode | null {
  if (detail.kind !== 'gotcha' || !detail.heldBack) return null;
  return (
    <Callout text={`A remedy is held back, because it skips a check, forces or escalates: ${detail.heldBack}.`}>
      <Button
        label="Let it be told"
        onPress={() => editLessons(`Approved the remedy of #${id}.`, [{ id, approved: true }])}
      />
    </Callout>
  );
}

export function LessonDetail({ id }: { id: string }): VNode {
  return (
    <Loaded asked={useApi('GET /v1/lessons/:id', { id })}>
      {(lesson) => (
        <>
          <p class="meta">
            <LessonBadges lesson={lesson} />#{lesson.id}
          </p>
          <h2 class="statement">
            <StoredText text={lesson.text} />
          </h2>
          <LessonActions lesson={lesson} />
          <HeldBack lesson={lesson} />
          <LessonFacts lesson={lesson} />
          {lesson.snippet && (
            <Section title="Snippet">
              <pre>{plain(lesson.snippet)}</pre>
            </Section>
          )}
          <Section title="Evidence">
            <Quotes evidence={lesson.evidence} shown={3} />
          </Section>
          <LessonHistory lesson={lesson} />
        </>
      )}
    </Loaded>
  );
}
