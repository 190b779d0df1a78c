import type { VNode } from 'preact';
import type { Lesson } from '../../../core/lesson.ts';
import { plain } from '../../../core/text.ts';
import { editLessons } from '../../client/edits.ts';
import { useApi } from '../../client/use-api.ts';
import { Button } from '../../parts/button.tsx';
import { Quotes } from '../../parts/evidence.tsx';
import { Callout, Section } from '../../parts/layout.tsx';
import { LessonBadges } from '../../parts/lesson-badges.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { StoredText } from '../../parts/prose.tsx';
import { LessonActions } from './actions.tsx';
import { LessonFacts } from './facts.tsx';
import { LessonHistory } from './history.tsx';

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
