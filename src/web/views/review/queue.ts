import { useLayoutEffect, useRef } from 'preact/hooks';
import type { LeftOut, ReviewItem } from '../../../core/api/steering.ts';
import { keyOf } from '../../../core/review.ts';
import { editLessons } from '../../client/edits.ts';
import { type Asked, useApi } from '../../client/use-api.ts';
import { useOffset } from '../../parts/split.tsx';
import { hrefTo, replacePlace, usePlace, useProject } from '../../state/place.ts';

export type Choice = ReviewItem['choices'][number];

export interface Queue {
  items: ReviewItem[];
  total: number;
  leftOut: LeftOut;
  index: number;
  moveTo: (index: number) => void;
  decide: (item: ReviewItem, choice: Choice) => Promise<void>;
}

const BATCH = 25;
const MAX_ITEMS = 1000;

/** The item being read is in the address, so the reader keeps it through Back, and as live updates reorder the queue. */
export function useQueue(): Asked<Queue> {
  const at = { key: usePlace().id, index: useOffset() };
  /** It stays in sight until the daemon's next list, and a second key must not answer it again. */
  const answered = useRef<string>(undefined);
  /** An item whose answer was undone, to go back to once it is listed again. */
  const returning = useRef<string>(undefined);
  const limit = Math.min(MAX_ITEMS, BATCH * (2 + Math.floor(at.index / BATCH)));
  const { data, error } = useApi('GET /v1/review', { project: useProject(), limit });

  const items = data?.items ?? [];
  const keys = items.map(keyOf);
  const wanted = [returning.current, at.key].map((key) => keys.indexOf(key ?? '')).find((place) => place >= 0);
  const index = wanted ?? Math.max(0, Math.min(at.index, items.length - 1));

  function moveTo(next: number): void {
    const key = keys[next];
    if (key === undefined) return;
    if (key === returning.current) returning.current = undefined;
    if (key !== answered.current) answered.current = undefined;
    replacePlace(hrefTo('review', key, { offset: next > 0 ? String(next) : undefined }));
  }

  async function decide(item: ReviewItem, { label, edits }: Choice): Promise<void> {
    const key = keyOf(item);
    if (answered.current === key) return;
    answered.current = key;
    function onUndone(): void {
      answered.current = undefined;
      returning.current = key;
    }
    if (!(await editLessons(`#${item.lesson.id}: ${label}.`, edits, onUndone))) answered.current = undefined;
  }

  useLayoutEffect(() => moveTo(index), [data]);
  return { error, data: data && { items, total: data.total, leftOut: data.leftOut, index, moveTo, decide } };
}
