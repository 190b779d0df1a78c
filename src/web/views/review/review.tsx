import type { VNode } from 'preact';
import { keyOf, leftOutNote } from '../../../core/review.ts';
import { countOf } from '../../../core/text.ts';
import { Empty, Page, Section } from '../../parts/layout.tsx';
import { Loaded } from '../../parts/loaded.tsx';
import { StoredText } from '../../parts/prose.tsx';
import { hrefTo } from '../../state/place.ts';
import { Question } from './question.tsx';
import { type Queue, useQueue } from './queue.ts';

const UP_NEXT = 4;

function UpNext({ queue: { items, index, moveTo } }: { queue: Queue }): VNode | null {
  const next = items.slice(index + 1, index + 1 + UP_NEXT);
  if (next.length === 0) return null;
  return (
    <Section title="Up next">
      <ul class="links">
        {next.map((item, ahead) => (
          <li key={keyOf(item)}>
            <button type="button" onClick={() => moveTo(index + 1 + ahead)}>
              <StoredText text={item.lesson.text} />
            </button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function LeftOut({ rules }: { rules: Queue['leftOut'] }): VNode | null {
  if (rules.length === 0) return null;
  return (
    <Section title="Left out">
      <p class="meta">{leftOutNote(rules.length)}</p>
      <ul class="links">
        {rules.map(({ id, text }) => (
          <li key={id}>
            <a href={hrefTo('lessons', id)}>
              <StoredText text={text} />
            </a>
          </li>
        ))}
      </ul>
    </Section>
  );
}

export function ReviewPage(): VNode {
  const asked = useQueue();
  const total = asked.data?.total;
  const note = total
    ? `${countOf(total, 'question')}, the most worthwhile first.`
    : 'What is not certain waits here for you.';
  return (
    <Page title="Review" note={note}>
      <Loaded asked={asked}>
        {(queue) => {
          const item = queue.items[queue.index];
          if (!item)
            return (
              <Empty
                title="Nothing to review"
                text="Doubtful rules, conflicts and risky remedies come here before the agent is told of them."
              />
            );
          return (
            <div class="review">
              <Question item={item} queue={queue} />
              <UpNext queue={queue} />
            </div>
          );
        }}
      </Loaded>
      <LeftOut rules={asked.data?.leftOut ?? []} />
    </Page>
  );
}
