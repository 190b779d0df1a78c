import type { VNode } from 'preact';
import type { LessonLine } from '../../core/api/lessons.ts';
import { KIND_NAMES } from '../../core/lesson-words.ts';

/** A word has one colour wherever it appears. */
const TONES: Record<string, string> = {
  rule: 'accent',
  pitfall: 'warm',
  fix: 'cool',
  workflow: 'violet',
  decision: 'rose',
  verified: 'good',
  success: 'good',
  partial: 'warm',
  escalated: 'violet',
  failed: 'bad',
  ask: 'warm',
  deny: 'bad',
};

export function Badge({ word }: { word: string }): VNode {
  return <span class={`badge ${TONES[word] ?? ''}`}>{word}</span>;
}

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
