import type { ReviewItem } from './api/steering.ts';
import { countOf } from './text.ts';

/** Tells an item from the others, however often the queue is fetched. */
export const keyOf = ({ type, lesson, others }: ReviewItem): string => [type, lesson.id, others[0]?.id].join();

export const leftOutNote = (count: number): string =>
  `${countOf(count, 'rule')} did not fit the briefing. Pin one to put it first, or raise the setting briefingTokens.`;
