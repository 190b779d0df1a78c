import type { VNode } from 'preact';
import type { Evidence } from '../../core/lesson.ts';
import { compareText } from '../../core/text.ts';
import { hrefTo, type View } from '../state/place.ts';
import { Abridged } from './layout.tsx';
import { dayText, dotted, StoredText } from './prose.tsx';

export function WhenAndWhere({ at, session }: Pick<Evidence, 'at' | 'session'>): VNode {
  return (
    <span>
      {dayText(at)} ·{' '}
      {session ? <a href={hrefTo('sessions', session)}>session {session.slice(0, 8)}</a> : 'outside a session'}
    </span>
  );
}

/** The latest first. */
export function Quotes({ evidence, shown }: { evidence: Evidence[]; shown?: number }): VNode {
  return (
    <Abridged kind="quotes" shown={shown}>
      {evidence
        .toSorted((a, b) => compareText(b.at, a.at))
        .map(({ at, session, quote }) => (
          <li>
            <blockquote>
              <StoredText text={quote} />
            </blockquote>
            <p class="meta">
              <WhenAndWhere at={at} session={session} />
            </p>
          </li>
        ))}
    </Abridged>
  );
}

interface Props<Item> {
  lessons: Item[];
  noteOf: (lesson: Item) => string;
  /** Said when there are none. */
  instead?: string;
  /** Where a lesson opens. */
  view?: View;
}

export function LessonLinks<Item extends { id: number; text: string }>({
  lessons,
  noteOf,
  instead,
  view = 'lessons',
}: Props<Item>): VNode {
  if (lessons.length === 0) return <p class="nothing">{instead}</p>;
  return (
    <Abridged kind="links">
      {lessons.map((lesson) => (
        <li key={`${lesson.id} ${lesson.text}`}>
          <a href={hrefTo(view, lesson.id)}>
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
