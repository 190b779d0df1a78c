import type { VNode } from 'preact';
import { hrefTo } from '../state/place.ts';
import { Abridged } from './layout.tsx';
import { StoredText } from './prose.tsx';
import { dotted } from './words.ts';

interface Props<Item> {
  lessons: Item[];
  noteOf: (lesson: Item) => string;
  /** Said when there are none. */
  instead?: string;
}

export function LessonLinks<Item extends { id: number; text: string }>({
  lessons,
  noteOf,
  instead,
}: Props<Item>): VNode {
  if (lessons.length === 0) return <p class="nothing">{instead}</p>;
  return (
    <Abridged kind="links">
      {lessons.map((lesson) => (
        <li key={lesson.id}>
          <a href={hrefTo('lessons', lesson.id)}>
            <p>
              <StoredText text={lesson.text} />
            </p>
            <p class="meta">{dotted(`#${lesson.id}`, noteOf(lesson))}</p>
          </a>
        </li>
      ))}
    </Abridged>
  );
}

export function LessonIds({ ids }: { ids: number[] }): VNode {
  return (
    <span class="ids">
      {ids.map((id) => (
        <a key={id} href={hrefTo('lessons', id)}>
          #{id}
        </a>
      ))}
    </span>
  );
}
