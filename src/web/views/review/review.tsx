import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ReviewItem } from '../../../core/api/steering.ts';
import type { Lesson } from '../../../core/lesson.ts';
import { ORIGIN_NAMES, whenOf, whereOf } from '../../../core/lesson-words.ts';
import { keyOf, leftOutNote } from '../../../core/review.ts';
import { countOf } from '../../../core/text.ts';
import { LessonBadges } from '../../parts/badge.tsx';
import { Button } from '../../parts/button.tsx';
import { Empty, Loaded, Page, Section } from '../../parts/layout.tsx';
import { Quotes } from '../../parts/lesson-links.tsx';
import { dayText, dotted, numberText, StoredText } from '../../parts/prose.tsx';
import { Reword } from '../../parts/reword.tsx';
import { useKeys } from '../../state/keys.ts';
import { hrefTo } from '../../state/place.ts';
import { type Choice, type Queue, useQueue } from './queue.ts';

const KEYS: Record<Choice['name'], string> = { keep: 'y', drop: 'n', global: 'g', both: 'b' };
/** To "Does it hold everywhere?", keeping a lesson where it is means no. */
const KEYS_OF_OFFER: typeof KEYS = { ...KEYS, global: 'y', keep: 'n' };

function Exhibit({ lesson }: { lesson: Lesson }): VNode {
  return (
    <div class="exhibit">
      <p class="meta">
        <LessonBadges lesson={lesson} />
        <a href={hrefTo('lessons', lesson.id)}>#{lesson.id}</a>
        {dotted(whereOf(lesson), ORIGIN_NAMES[lesson.origin], whenOf(lesson, dayText))}
      </p>
      <p class="statement">
        <StoredText text={lesson.text} />
      </p>
      <Quotes evidence={lesson.evidence} shown={2} />
    </div>
  );
}

/** The answers stand above the evidence, so that they stay in one place from one question to the next. */
function Question({ item, queue: { index, total, moveTo, decide } }: { item: ReviewItem; queue: Queue }): VNode {
  const { type, question, lesson, others, choices } = item;
  const [isRewording, setRewording] = useState(false);
  useKeys({ k: () => moveTo(index - 1) });
  return (
    <section class="card" aria-label="Question">
      <header aria-live="polite">
        <h2>
          <StoredText text={question} />
        </h2>
        <span class="meta">
          {numberText(index + 1)} of {numberText(total)}
        </span>
      </header>
      <div class="actions">
        {choices.map((choice, place) => (
          <Button
            key={choice.name}
            label={choice.label}
            shortcut={(type === 'global' ? KEYS_OF_OFFER : KEYS)[choice.name]}
            tone={place === 0 ? 'primary' : undefined}
            onPress={() => decide(item, choice)}
          />
        ))}
        {!lesson.source && <Button label="Edit" shortcut="e" onPress={() => setRewording(true)} />}
        {index + 1 < total && <Button label="Skip" shortcut="j" isRepeatable onPress={() => moveTo(index + 1)} />}
      </div>
      {[lesson, ...others].map((each) => (
        <Exhibit key={each.id} lesson={each} />
      ))}
      {isRewording && <Reword lesson={lesson} onClose={() => setRewording(false)} />}
    </section>
  );
}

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
