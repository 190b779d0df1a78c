import type { VNode } from 'preact';
import type { LessonLine } from '../../core/api/lessons.ts';
import { KIND_NAMES } from '../../core/lesson-words.ts';
import { Badge } from './badge.tsx';

export function LessonBadges({ lesson: { kind, status, pinned, verified } }: { lesson: LessonLine }): VNode {
  return (
    <>
      <Badge word={KIND_NAMES[kind]} />
      {status !== 'active' && <Badge word={status} />}
      {pinned && <Badge word="pinned" />}
      {verified && <Badge word="verified" />}
    </>
  );
}
