import type { ReviewItem } from './api/steering.ts';

/** Tells an item from the others, however often the queue is fetched. */
export const keyOf = ({ type, lesson, others }: ReviewItem): string => [type, lesson.id, others[0]?.id].join();
