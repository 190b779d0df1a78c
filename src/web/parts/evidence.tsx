import type { VNode } from 'preact';
import type { Evidence } from '../../core/lesson.ts';
import { compareText } from '../../core/text.ts';
import { hrefTo } from '../state/place.ts';
import { Abridged } from './layout.tsx';
import { StoredText } from './prose.tsx';
import { dayText } from './words.ts';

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
