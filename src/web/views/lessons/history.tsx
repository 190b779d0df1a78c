import type { VNode } from 'preact';
import type { Lesson } from '../../../core/lesson.ts';
import { changesOf } from '../../../core/lesson-words.ts';
import { api } from '../../client/api.ts';
import { Abridged } from '../../parts/abridged.tsx';
import { Button } from '../../parts/button.tsx';
import { Section } from '../../parts/layout.tsx';
import { StoredText } from '../../parts/prose.tsx';
import { dayText } from '../../parts/words.ts';
import { act } from '../../state/notice.ts';

/** The latest first. */
export function LessonHistory({ lesson }: { lesson: Lesson }): VNode {
  const { id } = lesson;
  const undo = (): Promise<boolean> =>
    act(() =>
      api('POST /v1/lessons/:id/undo', { id }).then(() => ({ text: `Took back the latest change to #${id}.` })),
    );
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
      <div class="actions">
        <Button label="Undo the latest change" onPress={undo} />
      </div>
    </Section>
  );
}
