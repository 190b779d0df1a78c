import type { VNode } from 'preact';
import type { View } from '../state/place.ts';

const PATHS: Record<View, string> = {
  overview: 'M3 3h6v8H3zM12 3h5v4h-5zM12 10h5v7h-5zM3 14h6v3H3z',
  lessons: 'M5 3h10v14l-5-3.5L5 17z',
  review: 'M3 11l2-7h10l2 7v5H3zM3 11h4l1 2h4l1-2h4',
  guards: 'M10 2.5l6 2V10c0 3.5-2.5 6-6 7.5C6.5 16 4 13.5 4 10V4.5z',
  sessions: 'M3 4h14v12H3zM6.5 8l2 2-2 2M11 12h3',
  insights: 'M3 15l4.5-5 3 3L17 5M13 5h4v4',
};

export function Icon({ view }: { view: View }): VNode {
  return (
    <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
      <path d={PATHS[view]} />
    </svg>
  );
}
